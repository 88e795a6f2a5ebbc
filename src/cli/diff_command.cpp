#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "judge/difference.hpp"
#include "report/render.hpp"

namespace gpu_doctor {

int run_diff(const Options& options) {
  if (options.operands.size() != 2) {
    throw UsageError("diff takes two snapshots: gpu-doctor diff A B");
  }
  const auto before = read_snapshot(options.operands[0]);
  const auto difference = compare_snapshots(Knowledge::built_in(), before, read_snapshot(options.operands[1]));
  const bool same = difference.findings.empty() && difference.facts.empty();
  Tables tables = {{"Findings"}, {"Changes that affect the verdict"}, {"Other changes"}};
  const auto add_changes = [&](const std::vector<Change>& changes, bool are_findings) {
    auto list = Json::array();
    for (const auto& change : changes) {
      tables[are_findings             ? 0
             : change.affects_verdict ? 1
                                      : 2]
          .rows.push_back({change.what, cat(change.before, " \u2192 ", change.after)});
      list.push_back({{"what", change.what},
                      {"before", change.before},
                      {"after", change.after},
                      {"affects_verdict", change.affects_verdict}});
    }
    return list;
  };
  const auto verdicts =
      Strings{std::string(status_name(difference.verdict_before)), std::string(status_name(difference.verdict_after))};
  const Json json = {{"schema_version", k_report_schema},
                     {"same", same},
                     {"verdicts", verdicts},
                     {"findings", add_changes(difference.findings, true)},
                     {"changes", add_changes(difference.facts, false)}};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  tables.insert(tables.begin(), {same ? "The two snapshots show the same machine state."
                                      : cat("Verdict: ", join(verdicts, " \u2192 "))});
  emit_tables(options, tables, [&] { return Json(json); });
  return same ? k_exit_pass : k_exit_fail;
}

}  // namespace gpu_doctor
