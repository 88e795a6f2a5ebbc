#pragma once

#include "facts/cuda.hpp"
#include "probes/context.hpp"

namespace gpu_doctor {

Nvml probe_nvml(const ProbeContext& context);

void serve_nvml();

}  // namespace gpu_doctor
