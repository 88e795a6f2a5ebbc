#pragma once

#include <optional>
#include <string_view>

namespace gpu_doctor {

/// From the mildest to the gravest.
enum class Status { skipped, pass, note, warn, unknown, fail };

std::string_view status_name(Status status);
std::optional<Status> parse_status(std::string_view name);

}  // namespace gpu_doctor
