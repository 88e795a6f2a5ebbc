#include "base/unicode.hpp"
#include "report/render.hpp"

namespace gpu_doctor {
namespace {

constexpr std::size_t k_fixes_on_one_screen = 2;

bool is_shown(const Finding& finding, const Style& style) {
  return style.verbose || finding.is_headline();
}

std::string render_finding(const Finding& finding, const Style& style) {
  auto out = cat(style.of(finding.status, status_mark(finding.status)), ' ',
                 finding.status > Status::note ? style.bold(finding.message) : printable(finding.message), "  ",
                 style.dim(cat('[', finding.id, ']')), '\n');
  if (!finding.machines.empty()) {
    out +=
        cat("  ", printable(style.verbose ? cat("on ", join(finding.machines, ", ")) : machines_text(finding.machines)),
            '\n');
  }
  if (!finding.caused_by.empty()) {
    out += cat("  follows from ", printable(finding.caused_by), '\n');
  }
  for (const auto& line : finding.evidence) {
    out += cat("  ", printable(line), '\n');
  }
  for (std::size_t i = 0; i < finding.fixes.size() && (style.verbose || i < k_fixes_on_one_screen); ++i) {
    const auto& fix = finding.fixes[i];
    std::string_view summary = fix.summary;
    consume(summary, "Or ");
    const bool is_word = summary.size() > 1 && (summary[1] == ' ' || (summary[1] >= 'a' && summary[1] <= 'z'));
    out += cat("  ", style.of(Status::pass, fix_label(fix, i == 0)), ": ",
               printable(is_word ? cat(lower(summary.substr(0, 1)), summary.substr(1)) : summary), '\n');
    for (const auto& command : fix.commands) {
      out += cat("      ", style.accent(command), '\n');
    }
  }
  return out;
}

}  // namespace

std::string machines_text(const Strings& machines) {
  constexpr std::ptrdiff_t k_shown = 6;
  const auto rest = std::ssize(machines) - k_shown;
  return rest <= 0
             ? cat("on ", join(machines, ", "))
             : cat("on ", join(Strings(machines.begin(), machines.begin() + k_shown), ", "), " and ", rest, " more");
}

std::string fix_label(const Fix& fix, bool first) {
  return cat(first ? "Fix" : "Or", fix.verified == Verified::ran ? " (tried, it works)" : "");
}

std::string finding_text(const Finding& finding) {
  return render_finding(finding, {.verbose = true});
}

std::string tally_text(const Report& report) {
  Strings parts;
  for (const auto& [status, noun] :
       {std::pair(Status::fail, "problem"), {Status::unknown, "open question"}, {Status::warn, "warning"}}) {
    const auto count =
        std::count_if(report.findings.begin(), report.findings.end(),
                      [wanted = status](const Finding& it) { return it.status == wanted && it.caused_by.empty(); });
    if (count > 0) {
      parts.push_back(count_of(static_cast<std::size_t>(count), noun));
    }
  }
  return parts.empty() ? "no problems" : join(parts, ", ");
}

std::string render_text(const Report& report, const Style& style, std::string_view lead) {
  Strings blocks;
  std::string overview;
  for (const auto& check : report.checks) {
    overview += cat(style.of(check.status, status_mark(check.status)), ' ',
                    style.bold(padded(area_title(check.area), 10)), ' ', printable(check.summary), '\n');
  }
  for (const auto& block : {std::string(lead), overview}) {
    blocks.insert(blocks.end(), block.empty() ? 0 : 1, block);
  }
  std::size_t hidden_notes = 0;
  for (const auto& finding : report.findings) {
    if (is_shown(finding, style)) {
      blocks.push_back(render_finding(finding, style));
    } else if (finding.caused_by.empty()) {
      ++hidden_notes;
    }
  }
  if (style.verbose && !report.not_judged.empty()) {
    blocks.push_back(cat(style.dim(cat("Not judged: ", join(report.not_judged, ", "))), '\n'));
  }
  auto last = cat(style.of(report.verdict(), upper(status_name(report.verdict()))), "  ", tally_text(report));
  last += report.seconds ? cat(", ", format_decimal(*report.seconds, 1), " s") : "";
  Strings more;
  more.insert(more.end(), hidden_notes > 0 ? 1 : 0, count_of(hidden_notes, "note"));
  more.insert(more.end(), style.verbose || report.not_judged.empty() ? 0 : 1, "what was not judged");
  blocks.push_back(
      cat(last, more.empty() ? "" : style.dim(cat("  (--verbose shows ", join(more, " and "), ')')), '\n'));
  return join(blocks, "\n");
}

}  // namespace gpu_doctor
