#include "base/path.hpp"

#include "base/text.hpp"

namespace gpu_doctor {
namespace {

constexpr std::string_view k_separators = "/\\";

std::string_view without_last_separators(std::string_view path) {
  return path.substr(0, path.find_last_not_of(k_separators) + 1);
}

}  // namespace

std::string file_name(std::string_view path) {
  path = without_last_separators(path);
  return std::string(path.substr(path.find_last_of(k_separators) + 1));
}

std::string parent_path(std::string_view path) {
  path = without_last_separators(path);
  const auto at = path.find_last_of(k_separators);
  return at == std::string_view::npos ? "" : std::string(path.substr(0, at == 0 ? 1 : at));
}

std::string join_path(std::string_view folder, std::string_view name) {
  if (folder.empty()) {
    return std::string(name);
  }
  if (contains(folder, "\\") && !folder.starts_with('/')) {
    return cat(without_last_separators(folder), '\\', replace_all(name, "/", "\\"));
  }
  return cat(without_last_separators(folder), '/', name);
}

bool is_within(std::string_view path, std::string_view folder) {
  return !folder.empty() && consume(path, without_last_separators(folder)) &&
         (path.empty() || has(k_separators, path.front()));
}

bool has_separator(std::string_view text) {
  return text.find_first_of(k_separators) != std::string_view::npos;
}

}  // namespace gpu_doctor
