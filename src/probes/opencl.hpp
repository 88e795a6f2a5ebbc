#pragma once

#include "facts/opencl.hpp"
#include "probes/context.hpp"

namespace gpu_doctor {

/// Lists every platform and device as the user's own programs would see them and, with `kernels`, runs one on each.
/// If that breaks off, each implementation is tried alone.
Opencl probe_opencl(const ProbeContext& context, bool kernels);

void serve_opencl(const Strings& arguments);

/// The implementations that the loader is told of, and NVIDIA's if it is installed. Each system has its own version.
Opencl find_opencl_implementations(const ProbeContext& context);

}  // namespace gpu_doctor
