#include <cstdlib>

#include "platform/environment.hpp"

namespace gpu_doctor {

std::optional<std::string> get_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

Strings split_search_path(std::string_view value) {
  return split(value, ":");
}

std::string program_name(std::string_view name) {
  return std::string(name);
}

}  // namespace gpu_doctor
