#pragma once

#include "cli/option_table.hpp"

namespace gpu_doctor {

/// One use of an option.
struct Setting {
  const OptionRow* row;
  std::string value;
  std::string place;  ///< for errors: "--std", or "ci.json: std"
};

/// The settings of a `--config` file that serve `command`. Its paths are relative to its own folder.
std::vector<Setting> read_config(const std::string& path, std::string_view command);

}  // namespace gpu_doctor
