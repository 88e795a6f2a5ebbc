#include "report/table.hpp"

#include "base/unicode.hpp"

namespace gpu_doctor {
namespace {

constexpr std::size_t k_screen_width = 118;

/// Breaks the last column at blanks, so that long lists stay under their heading.
std::string wrapped(std::string_view text, std::size_t indent) {
  const auto room = std::max<std::size_t>(k_screen_width - std::min(indent, k_screen_width), 40);
  std::string out;
  while (text_width(text) > room && text.find(' ', 1) != std::string_view::npos) {
    const auto last = text.rfind(' ', room);
    const auto at = last == std::string_view::npos || last == 0 ? text.find(' ', 1) : last;
    out += cat(text.substr(0, at), '\n', std::string(indent, ' '));
    text = trim(text.substr(at));
  }
  return out.append(text);
}

std::string text_table(const Table& table, const Style& style) {
  std::vector<std::size_t> widths;
  auto rows = table.rows;
  rows.insert(rows.begin(), table.header.empty() ? 0 : 1, table.header);
  for (auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], text_width(row[i]));
    }
  }
  const std::string indent(static_cast<std::size_t>(table.level) * 2, ' ');
  auto out = table.title.empty()
                 ? ""
                 : cat(indent.substr(2), table.level == 1 ? style.accent(table.title) : style.bold(table.title), '\n');
  for (const auto& row : rows) {
    auto line = indent;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += i + 1 < row.size() ? padded(row[i], widths[i] + 2) : wrapped(row[i], text_width(line));
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out += cat(&row == &rows.front() && !table.header.empty() ? style.dim(line) : line, '\n');
  }
  return out;
}

std::string markdown_table(const Table& table) {
  const auto line = [](const Strings& cells) {
    std::string out = "|";
    for (const auto& cell : cells) {
      out += cat(' ', markdown_text(cell), " |");
    }
    return out + '\n';
  };
  auto out = table.title.empty() ? "" : cat(table.level == 1 ? "## " : "### ", markdown_text(table.title), '\n');
  if (table.rows.empty()) {
    return out;
  }
  const auto header = table.header.empty() ? Strings(table.rows.front().size()) : table.header;
  out += cat(out.empty() ? "" : "\n", line(header), line(Strings(header.size(), "---")));
  for (const auto& row : table.rows) {
    out += line(row);
  }
  return out;
}

}  // namespace

std::string render_tables(const Tables& tables, Format format, const Style& style) {
  std::string out;
  for (const auto& table : tables) {
    out += !out.empty() && (table.level == 1 || format == Format::markdown) ? "\n" : "";
    out += format == Format::markdown ? markdown_table(table) : text_table(table, style);
  }
  return out;
}

}  // namespace gpu_doctor
