#include "probes/cuda_kernels.hpp"

#include <array>

#include "base/embedded.hpp"
#include "base/unicode.hpp"
#include "compat/target.hpp"
#include "probes/scramble.hpp"

namespace gpu_doctor {
namespace {

std::string fetch(Steps& steps, void* program, const Function<int(void*, std::size_t*)>& measure,
                  const Function<int(void*, char*)>& copy) {
  std::size_t size = 0;
  std::string bytes;
  if (steps(measure, program, &size) && size > 0) {
    bytes.resize(size);
    steps(copy, program, bytes.data());
  }
  return bytes;
}

}  // namespace

std::string ptx_for(std::string_view file, const Version& capability) {
  const auto* header = capability.at_least({7, 5})   ? ".version 6.3\n.target sm_75\n"
                       : capability.at_least({5, 0}) ? ".version 4.0\n.target sm_50\n"
                       : capability.at_least({2, 0}) ? ".version 3.0\n.target sm_20\n"
                                                     : ".version 2.3\n.target sm_11\n";
  return cat(header, embedded_file(cat("src/probes/kernels/", file)));
}

Outcome open_context(const CudaDriverApi& api, int device, void*& context) {
  Steps steps;
  // Drivers before CUDA 7 have no primary context.
  if (api.cuDevicePrimaryCtxRetain) {
    steps(api.cuDevicePrimaryCtxRetain, &context, device);
    steps(api.cuCtxSetCurrent, context);
  } else {
    steps(api.cuCtxCreate, &context, 0, device);
  }
  return steps.outcome;
}

Outcome run_scramble(const CudaDriverApi& api, const std::string& image) {
  constexpr unsigned k_block = 256;
  Scramble scramble;
  void* module = nullptr;
  void* function = nullptr;
  DevicePointer memory = 0;
  auto factor = Scramble::k_factor;
  std::array<void*, 2> arguments = {&memory, &factor};
  Steps steps;
  steps(api.cuModuleLoadData, &module, image.c_str());
  steps(api.cuModuleGetFunction, &function, module, "scramble");
  steps(api.cuMemAlloc, &memory, Scramble::k_bytes);
  steps(api.cuMemcpyHtoD, memory, scramble.values.data(), Scramble::k_bytes);
  steps(api.cuLaunchKernel, function, Scramble::k_count / k_block, 1, 1, k_block, 1, 1, 0, nullptr, arguments.data(),
        nullptr);
  steps(api.cuCtxSynchronize);
  steps(api.cuMemcpyDtoH, scramble.values.data(), memory, Scramble::k_bytes);
  return steps ? scramble.verdict() : steps.outcome;
}

NvrtcBuild compile_scramble(const NvrtcApi& api, const Fact<Version>& capability) {
  // A real target yields the cubin and the PTX that it was made from.
  const bool makes_cubin = capability && api.nvrtcGetCUBIN;
  const auto option =
      cat("--gpu-architecture=", Target{Target::for_capability(capability.value_or({})).number, 0, !makes_cubin});
  std::vector<const char*> options;
  if (capability) {
    options.push_back(option.c_str());
  }
  // From 12.9 on NVRTC starts the driver for its cache, and would then fail along with a broken one.
  if (int major = 0, minor = 0; api.nvrtcVersion(&major, &minor) == 0 && Version{major, minor}.at_least({12, 9})) {
    options.push_back("--no-cache");
  }
  void* program = nullptr;
  Steps steps;
  steps(api.nvrtcCreateProgram, &program, embedded_file("src/probes/kernels/scramble.cu").data(), "scramble.cu", 0,
        nullptr, nullptr);
  steps(api.nvrtcCompileProgram, program, static_cast<int>(options.size()), options.data());
  NvrtcBuild build;
  build.ptx = fetch(steps, program, api.nvrtcGetPTXSize, api.nvrtcGetPTX);
  build.cubin = makes_cubin ? fetch(steps, program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN) : "";
  build.outcome = steps.outcome;
  if (steps.outcome.code != 0) {
    Steps reading;
    const auto log = fetch(reading, program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
    build.outcome.detail = shorten(to_utf8(before(log, std::string_view("\0", 1))), 1000);
  }
  return build;
}

}  // namespace gpu_doctor
