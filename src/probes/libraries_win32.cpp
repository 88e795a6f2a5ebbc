#include "base/path.hpp"
#include "platform/environment.hpp"
#include "probes/libraries.hpp"

namespace gpu_doctor {

LibraryNames library_names() {
  LibraryNames names{.cuda = {"nvcuda.dll"},
                     .nvml = {"nvml.dll"},
                     .opencl = {"OpenCL.dll"},
                     .nvrtc = {"nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll", "nvrtc64_111_0.dll",
                               "nvrtc64_110_0.dll"},
                     .cudart = {"cudart64_13.dll", "cudart64_12.dll", "cudart64_110.dll"},
                     .loader_takes_folder = false};
  // Drivers from before the DCH format keep NVML beside nvidia-smi.
  if (const auto programs = get_filled_variable("ProgramW6432")) {
    names.nvml.push_back(join_path(*programs, "NVIDIA Corporation/NVSMI/nvml.dll"));
  }
  // CUDA 13 moved the DLLs down a folder, which its wheels call x86_64. The first name passes over NVRTC's .alt.dll.
  for (const auto* folder : {"bin/x64", "bin/x86_64", "bin", "bin/arm64"}) {
    extend(names.nvrtc_patterns, {cat(folder, "/nvrtc64_*_0.dll"), cat(folder, "/nvrtc64_*.dll")});
    names.cudart_patterns.push_back(cat(folder, "/cudart64_*.dll"));
  }
  return names;
}

}  // namespace gpu_doctor
