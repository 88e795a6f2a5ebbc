#pragma once

#include "cli/options.hpp"
#include "judge/knowledge.hpp"
#include "platform/files.hpp"

// Reads the files that the user names. Whatever cannot be read throws a UsageError that names the file and the cause.

namespace gpu_doctor {

constexpr std::size_t k_config_limit = 1 * k_mebibyte;
constexpr std::size_t k_rules_limit = 16 * k_mebibyte;
constexpr std::size_t k_snapshot_limit = 16 * k_mebibyte;

/// The decoded text of a file, or of standard input for "-".
std::string read_input(const std::string& path, std::size_t limit);

/// The built-in knowledge and that of --rules. It also checks the ids of --ignore.
Knowledge load_knowledge(const Options& options);

/// A snapshot file, or a Markdown report with one inside.
Snapshot read_snapshot(const std::string& path);

/// The files of --from, where a folder means the snapshots and reports in it.
Strings snapshot_files(const Strings& paths);

}  // namespace gpu_doctor
