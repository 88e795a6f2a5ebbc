#include <array>

#include "base/build_info.hpp"
#include "base/fields.hpp"
#include "report/render.hpp"

namespace gpu_doctor {
namespace {

Json fix_to_json(const Fix& fix) {
  constexpr std::array k_verified = {"no", "rules", "ran"};
  return {{"summary", fix.summary},           {"commands", fix.commands},
          {"env", write_json(fix.env)},       {"needs_root", fix.needs_root},
          {"needs_reboot", fix.needs_reboot}, {"verified", k_verified.at(static_cast<std::size_t>(fix.verified))}};
}

Json finding_to_json(const Finding& finding) {
  Json json = {{"id", finding.id},
               {"status", status_name(finding.status)},
               {"subject", finding.subject},
               {"message", finding.message},
               {"evidence", finding.evidence},
               {"caused_by", finding.caused_by.empty() ? Json() : Json(finding.caused_by)},
               {"fixes", Json::array()}};
  for (const auto& fix : finding.fixes) {
    json["fixes"].push_back(fix_to_json(fix));
  }
  if (!finding.machines.empty()) {
    json["machines"] = finding.machines;
  }
  return json;
}

}  // namespace

Json report_to_json(const Report& report) {
  Json json = {{"schema_version", k_report_schema}, {"tool_version", tool_version()},
               {"data_date", report.data_date},     {"verdict", status_name(report.verdict())},
               {"checks", Json::array()},           {"not_judged", report.not_judged},
               {"findings", Json::array()}};
  for (const auto& check : report.checks) {
    json["checks"].push_back({{"area", check.area}, {"status", status_name(check.status)}, {"summary", check.summary}});
  }
  for (const auto& finding : report.findings) {
    json["findings"].push_back(finding_to_json(finding));
  }
  return json;
}

}  // namespace gpu_doctor
