#pragma once

#include "facts/cuda.hpp"
#include "gpuapi/cuda_api.hpp"

// Inside the CUDA worker: building and running the test kernels.

namespace gpu_doctor {

/// An embedded PTX file, headed for the oldest PTX version that this GPU's toolkits wrote.
std::string ptx_for(std::string_view file, const Version& capability);

/// Makes the device's context current on this thread.
Outcome open_context(const CudaDriverApi& api, int device, void*& context);

/// Loads PTX or a cubin with the scramble kernel, runs it and compares the result.
Outcome run_scramble(const CudaDriverApi& api, const std::string& image);

struct NvrtcBuild {
  Outcome outcome;
  std::string cubin;  ///< empty before CUDA 11.1, whose NVRTC makes only PTX
  std::string ptx;
};

/// Compiles the scramble kernel for one GPU, or without a capability for NVRTC's default.
NvrtcBuild compile_scramble(const NvrtcApi& api, const Fact<Version>& capability);

}  // namespace gpu_doctor
