#pragma once

#include <span>

#include "cli/options.hpp"

namespace gpu_doctor {

/// One option. Parsing, config files, help, the man page and completions all come from these rows.
struct OptionRow {
  std::string_view name;
  std::string_view value;     ///< its name in the help; empty for a switch. FILE, DIR and PATH are paths
  std::string_view commands;  ///< separated by blanks; empty for all
  std::string_view help;
  /// `value` is never empty. Throws a UsageError with what was expected.
  void (*apply)(Options& options, const std::string& value);
  std::string_view choices;  ///< separated by blanks, for completion
  char letter = 0;

  bool serves(std::string_view command) const;
  bool takes_path() const { return value == "FILE" || value == "DIR" || value == "PATH"; }
};

std::span<const OptionRow> option_table();

}  // namespace gpu_doctor
