#pragma once

#include "base/json.hpp"
#include "report/report.hpp"
#include "report/style.hpp"

namespace gpu_doctor {

constexpr int k_report_schema = 1;

/// One screen: a line per area, each root cause with its fix, and the verdict. `lead` comes first, as it is.
std::string render_text(const Report& report, const Style& style, std::string_view lead = "");
Json report_to_json(const Report& report);
/// `lead` follows the heading, as it is.
std::string render_markdown(const Report& report, std::string_view lead = "");
/// A finding counts as a failure if it is at least `fail_on`.
std::string render_junit(const Report& report, Status fail_on);
/// Workflow commands that annotate a GitHub Actions job.
std::string render_github(const Report& report);

/// "1 problem, 2 warnings"
std::string tally_text(const Report& report);
/// "Fix (tried, it works)"
std::string fix_label(const Fix& fix, bool first);
/// A finding with its evidence and fixes, as plain lines.
std::string finding_text(const Finding& finding);
/// "on node1, node2 and 12 more"
std::string machines_text(const Strings& machines);

}  // namespace gpu_doctor
