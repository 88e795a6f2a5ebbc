#include "platform/environment.hpp"
#include "platform/win32.hpp"

namespace gpu_doctor {

std::optional<std::string> get_variable(const std::string& name) {
  const auto wide_name = widen(name);
  // The size counts the terminator, so an empty value needs 1.
  std::wstring value(GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
  if (value.empty()) {
    return std::nullopt;
  }
  value.resize(GetEnvironmentVariableW(wide_name.c_str(), value.data(), static_cast<DWORD>(value.size())));
  return narrow(value);
}

Strings split_search_path(std::string_view value) {
  Strings folders(1);
  bool quoted = false;
  for (const char letter : value) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == ';' && !quoted) {
      folders.emplace_back();
    } else {
      folders.back() += letter;
    }
  }
  std::erase(folders, "");
  return folders;
}

std::string program_name(std::string_view name) {
  return cat(name, lower(name).ends_with(".exe") ? "" : ".exe");
}

}  // namespace gpu_doctor
