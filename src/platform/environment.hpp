#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/text.hpp"

namespace gpu_doctor {

/// Changes to a child's environment. No value removes the variable.
using VariableChanges = std::map<std::string, std::optional<std::string>>;

std::optional<std::string> get_variable(const std::string& name);
/// The same, where an empty value counts as none.
std::optional<std::string> get_filled_variable(const std::string& name);
/// The variable as a child with these changes sees it.
std::optional<std::string> get_variable(const std::string& name, const VariableChanges& changes);

/// The folders of a value such as PATH's.
Strings split_search_path(std::string_view value);
/// `name` with this system's suffix for programs.
std::string program_name(std::string_view name);
/// The absolute path of the program that a shell would run for `name`, which may also be a path.
std::optional<std::string> find_program(const std::string& name, const VariableChanges& changes = {});

}  // namespace gpu_doctor
