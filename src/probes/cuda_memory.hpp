#pragma once

#include "facts/cuda.hpp"
#include "gpuapi/cuda_api.hpp"

namespace gpu_doctor {

/// Inside the CUDA worker, for --deep: measures copies, and tests at most half of the free memory for a few seconds.
/// `peer` is the context of the GPU to copy to, or null.
Measurements measure_memory(const CudaDriverApi& api, const CudaDevice& device, void* context, void* peer);

}  // namespace gpu_doctor
