#include "base/unicode.hpp"
#include "report/render.hpp"

namespace gpu_doctor {
namespace {

/// The runner also acts on the older form of its commands, ##[error], anywhere in a line.
std::string without_commands(std::string_view text) {
  return replace_all(text, "##[", "## [");
}

std::string escaped(std::string_view text) {
  return replace_all(replace_all(without_commands(trim(text)), "%", "%25"), "\n", "%0A");
}

}  // namespace

std::string render_github(const Report& report) {
  std::string out;
  for (const auto& check : report.checks) {
    out += cat(status_mark(check.status), ' ',
               without_commands(printable(cat(padded(area_title(check.area), 11), check.summary))), '\n');
  }
  for (const auto& finding : report.findings) {
    if (finding.is_headline()) {
      const auto* level = finding.status == Status::note   ? "notice"
                          : finding.status == Status::fail ? "error"
                                                           : "warning";
      const auto title = replace_all(replace_all(escaped(printable(finding.id)), ":", "%3A"), ",", "%2C");
      out += cat("::", level, " title=", title, "::", escaped(after(finding_text(finding), " ")), '\n');
    }
  }
  return cat(out, upper(status_name(report.verdict())), "  ", tally_text(report), '\n');
}

}  // namespace gpu_doctor
