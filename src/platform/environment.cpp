#include "platform/environment.hpp"

#include "base/path.hpp"
#include "platform/files.hpp"

namespace gpu_doctor {

std::optional<std::string> get_filled_variable(const std::string& name) {
  const auto value = get_variable(name);
  return value && value->empty() ? std::nullopt : value;
}

std::optional<std::string> get_variable(const std::string& name, const VariableChanges& changes) {
  const auto changed = changes.find(name);
  return changed == changes.end() ? get_variable(name) : changed->second;
}

std::optional<std::string> find_program(const std::string& name, const VariableChanges& changes) {
  const auto folders =
      has_separator(name) ? Strings{""} : split_search_path(get_variable("PATH", changes).value_or(""));
  for (const auto& folder : folders) {
    if (const auto path = join_path(folder, program_name(name)); is_program(path)) {
      return absolute_path(path);
    }
  }
  return std::nullopt;
}

}  // namespace gpu_doctor
