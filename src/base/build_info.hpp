#pragma once

#include <string_view>

namespace gpu_doctor {

/// The release of this program, such as "0.1.0".
std::string_view tool_version();

}  // namespace gpu_doctor
