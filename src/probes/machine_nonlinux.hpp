#pragma once

#include "facts/system.hpp"

// On Windows and macOS, what only Linux has is absent rather than skipped: the rules about it are judged, and pass.

namespace gpu_doctor {

void describe_plain_system(System& system, const std::string& os);
Hardware plain_hardware();

}  // namespace gpu_doctor
