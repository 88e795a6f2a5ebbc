#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/examine.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "report/bug_report.hpp"

namespace gpu_doctor {

int run_snapshot(const Options& options) {
  const auto knowledge = load_knowledge(options);
  auto plan = plan_from(options, knowledge.matrix);
  // Whoever reads the snapshot cannot look for other compilers any more.
  plan.inventory = plan.toolchain;
  auto subject = obtain_case(options, knowledge.matrix, plan);
  subject.snapshot.request = subject.request;
  subject.snapshot.label = options.label.empty() ? subject.snapshot.label : options.label;
  const auto json = redacted_snapshot(subject.snapshot);
  const Renderer render = [&](Format format, const Style& /*style*/) {
    return format == Format::markdown ? fold_snapshot(json, k_bug_report_limit) : dump_json(json, 1) + '\n';
  };
  if (options.outputs.empty()) {
    print(render(options.format.value_or(Format::json), {}));
  }
  write_outputs(options, render, Format::json);
  return k_exit_pass;
}

}  // namespace gpu_doctor
