#include "engine/status.hpp"

#include <algorithm>
#include <array>

namespace gpu_doctor {
namespace {

constexpr std::array<std::string_view, 6> k_names = {"skipped", "pass", "note", "warn", "unknown", "fail"};

}  // namespace

std::string_view status_name(Status status) {
  return k_names.at(static_cast<std::size_t>(status));
}

std::optional<Status> parse_status(std::string_view name) {
  const auto index = std::find(k_names.begin(), k_names.end(), name) - k_names.begin();
  return index == std::ssize(k_names) ? std::nullopt : std::optional(static_cast<Status>(index));
}

}  // namespace gpu_doctor
