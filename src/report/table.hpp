#pragma once

#include "report/style.hpp"

namespace gpu_doctor {

struct Table {
  std::string title;
  Strings header;  ///< empty for a list of names and values
  std::vector<Strings> rows;
  int level = 1;  ///< 2 for a section of the table before it
};

using Tables = std::vector<Table>;

/// As aligned text, or as Markdown.
std::string render_tables(const Tables& tables, Format format, const Style& style);

}  // namespace gpu_doctor
