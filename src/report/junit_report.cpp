#include "base/unicode.hpp"
#include "report/render.hpp"

namespace gpu_doctor {
namespace {

std::string xml_text(std::string_view text) {
  Strings safe;
  for (const auto line : lines(text)) {
    auto out = replace_all(printable(line), "&", "&amp;");
    // XML has no way to write U+FFFE and U+FFFF.
    for (const auto& [from, to] :
         {std::pair("<", "&lt;"), {">", "&gt;"}, {"\"", "&quot;"}, {"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}}) {
      out = replace_all(out, from, to);
    }
    safe.push_back(out);
  }
  return join(safe, "&#10;");
}

std::string test_case(std::string_view group, std::string_view name, std::string_view body) {
  return cat("    <testcase classname=\"gpu-doctor.", xml_text(group), "\" name=\"", xml_text(name), "\">", body,
             "</testcase>\n");
}

}  // namespace

std::string render_junit(const Report& report, Status fail_on) {
  Strings cases;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const auto& check : report.checks) {
    if (check.status <= Status::pass) {
      skipped += check.status == Status::skipped ? 1U : 0U;
      const auto summary = xml_text(check.summary);
      cases.push_back(test_case(check.area, check.area,
                                check.status == Status::pass ? cat("<system-out>", summary, "</system-out>")
                                                             : cat("<skipped message=\"", summary, "\"/>")));
    }
  }
  // Where only candidates stand under a failing verdict, they carry it.
  const bool verdict_alone_fails =
      report.verdict() >= fail_on && (report.findings.empty() || report.findings.front().status < fail_on);
  for (const auto& finding : report.findings) {
    const bool fails = finding.caused_by.empty() &&
                       (finding.status >= fail_on || (verdict_alone_fails && finding.status == Status::unknown));
    failures += fails ? 1U : 0U;
    const auto detail = xml_text(finding_text(finding));
    cases.push_back(test_case(finding.area, cat(finding.id, ": ", finding.subject),
                              fails ? cat("<failure type=\"", xml_text(finding.id), "\" message=\"",
                                          xml_text(finding.message), "\">", detail, "</failure>")
                                    : cat("<system-out>", detail, "</system-out>")));
  }
  const auto counts = cat(" name=\"gpu-doctor\" tests=\"", cases.size(), "\" failures=\"", failures, "\" errors=\"0\"");
  return cat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", counts, ">\n  <testsuite", counts,
             " skipped=\"", skipped, "\" time=\"", format_decimal(report.seconds.value_or(0), 3), "\">\n",
             join(cases, ""), "  </testsuite>\n</testsuites>\n");
}

}  // namespace gpu_doctor
