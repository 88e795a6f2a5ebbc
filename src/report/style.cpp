#include "report/style.hpp"

#include <array>

#include "base/unicode.hpp"

namespace gpu_doctor {

std::string Style::paint(std::string_view code, std::string_view text) const {
  return color ? cat("\x1b[", code, 'm', printable(text), "\x1b[0m") : printable(text);
}

std::string Style::of(Status status, std::string_view text) const {
  constexpr std::array k_codes = {"2", "32", "36", "33", "35", "1;31"};
  return paint(k_codes.at(static_cast<std::size_t>(status)), text);
}

std::string_view status_mark(Status status) {
  constexpr std::array k_marks = {"-", "\u2713", "i", "!", "?", "\u2717"};
  return k_marks.at(static_cast<std::size_t>(status));
}

std::string area_title(std::string_view area) {
  return area == "gpu"      ? "GPU"
         : area == "opencl" ? "OpenCL"
         : area.empty()     ? ""
                            : cat(upper(area.substr(0, 1)), area.substr(1));
}

std::string padded(std::string_view text, std::size_t width) {
  return cat(text, std::string(width - std::min(width, text_width(text)), ' '));
}

std::string markdown_text(std::string_view text) {
  std::string out;
  const auto line = printable(text);
  for (std::size_t i = 0; i < line.size(); ++i) {
    const auto is_plain = [&](std::size_t at) {
      return at < line.size() && (is_letter(line[at]) || is_digit(line[at]));
    };
    const bool inside_word = line[i] == '_' && i > 0 && is_plain(i - 1) && is_plain(i + 1);
    if (line[i] == '<' || line[i] == '>' || line[i] == '&' || line[i] == '@') {
      out += cat("&#", static_cast<int>(line[i]), ';');
    } else {
      out += cat(has(std::string_view("\\`*_[]|~#$"), line[i]) && !inside_word ? "\\" : "", line[i]);
    }
  }
  return out;
}

std::string markdown_block(std::string_view text, std::string_view language, std::string_view indent) {
  std::string fence = "```";
  while (contains(text, fence)) {
    fence += '`';
  }
  auto out = cat(indent, fence, language, '\n');
  for (const auto line : lines(text)) {
    out += cat(indent, line, '\n');
  }
  return cat(out, indent, fence, '\n');
}

}  // namespace gpu_doctor
