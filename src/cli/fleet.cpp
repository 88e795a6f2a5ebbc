#include "cli/fleet.hpp"

#include <nlohmann/json.hpp>

#include "base/path.hpp"
#include "cli/examine.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "judge/fleet.hpp"

namespace gpu_doctor {

int check_fleet(const Options& options, const Knowledge& knowledge, const Strings& files) {
  if (files.empty() && options.expected_machines == 0) {
    throw UsageError(cat("--from '", options.from.front(), "': the folder has no .json or .md file"));
  }
  Fleet fleet(knowledge, options.ignored);
  std::size_t readable = 0;
  std::string first_error;
  for (const auto& file : files) {
    const auto base = file_name(file);
    const auto name = base.substr(0, base.rfind('.'));
    try {
      const auto subject = replay(options, knowledge.matrix, read_snapshot(file));
      fleet.add(subject.snapshot.label.empty() ? name : subject.snapshot.label, subject);
      ++readable;
    } catch (const UsageError& error) {
      first_error = first_error.empty() ? error.what() : first_error;
      fleet.add_unreadable(name, error.what());
    }
  }
  if (readable == 0 && !files.empty()) {
    throw UsageError(first_error);
  }
  return emit_report(options, fleet.report(options.expected_machines), {.json = [&](Json& json) {
                       auto machines = Json::array();
                       for (const auto& [name, verdict] : fleet.machines()) {
                         machines.push_back({{"name", name}, {"verdict", status_name(verdict)}});
                       }
                       json["machines"] = std::move(machines);
                     }});
}

}  // namespace gpu_doctor
