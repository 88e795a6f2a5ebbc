#pragma once

#include <string>
#include <string_view>

// Paths are UTF-8 text. These functions read both kinds of separator, so that a snapshot of one system can be judged
// on another.

namespace gpu_doctor {

std::string file_name(std::string_view path);
/// Empty for a bare name.
std::string parent_path(std::string_view path);
/// Uses the separator that `folder` uses.
std::string join_path(std::string_view folder, std::string_view name);
/// Whether `path` is `folder` or lies under it, by text alone.
bool is_within(std::string_view path, std::string_view folder);
/// Whether `text` names a place rather than a program on PATH or a version.
bool has_separator(std::string_view text);

}  // namespace gpu_doctor
