#pragma once

#include <string>
#include <string_view>

#include "facts/outcome.hpp"

namespace gpu_doctor {

/// "CUDA_ERROR_NO_DEVICE (100)". `api` is driver, runtime, nvrtc, nvml or opencl. The names come from data/, because a
/// stub or a broken library does not give them.
std::string error_name(std::string_view api, int code);

/// "cuInit returned CUDA_ERROR_NO_DEVICE (100)", or what was wrong with the values. The call's name tells its API.
std::string describe_outcome(const Outcome& outcome);

/// Whether a call, or the loading of a library, belongs to NVRTC or the runtime rather than to the driver.
bool is_toolkit_call(std::string_view call);

}  // namespace gpu_doctor
