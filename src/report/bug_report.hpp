#pragma once

#include "base/json.hpp"

namespace gpu_doctor {

/// GitHub's limit for the body of an issue or a comment.
constexpr std::size_t k_bug_report_limit = 65536;

/// A Markdown section with the snapshot folded inside. What its devices have in common stands once, and if it is still
/// longer than `room`, the properties that only `info` prints are left out.
std::string fold_snapshot(Json snapshot, std::size_t room);

/// The JSON of a snapshot file, or of the snapshot inside a Markdown report with any text around it.
Json parse_snapshot_text(std::string_view text, std::string_view source);

}  // namespace gpu_doctor
