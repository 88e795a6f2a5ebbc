#include "probes/machine.hpp"

#include <array>

#include "base/unicode.hpp"
#include "platform/system.hpp"
#include "probes/worker.hpp"

namespace gpu_doctor {
namespace {

/// A snapshot holds no other variable, since any other may be a secret.
constexpr std::array k_variables = {"PATH",
                                    "LD_LIBRARY_PATH",
                                    "LD_PRELOAD",
                                    "CONDA_PREFIX",
                                    "VIRTUAL_ENV",
                                    "SLURM_JOB_ID",
                                    "KUBERNETES_SERVICE_PORT",
                                    "CUDA_VISIBLE_DEVICES",
                                    "CUDA_DEVICE_ORDER",
                                    "CUDA_FORCE_PTX_JIT",
                                    "CUDA_DISABLE_PTX_JIT",
                                    "CUDA_HOME",
                                    "CUDA_PATH",
                                    "NVIDIA_VISIBLE_DEVICES",
                                    "NVIDIA_DRIVER_CAPABILITIES",
                                    "NVCC_CCBIN",
                                    "NVCC_PREPEND_FLAGS",
                                    "NVCC_APPEND_FLAGS",
                                    "CUDACXX",
                                    "CUDAHOSTCXX",
                                    "CUDAARCHS",
                                    "CUDAFLAGS",
                                    "CC",
                                    "CXX",
                                    "TORCH_CUDA_ARCH_LIST",
                                    "OCL_ICD_VENDORS",
                                    "OCL_ICD_FILENAMES",
                                    "OPENCL_VENDOR_PATH",
                                    "RUSTICL_ENABLE"};

}  // namespace

System probe_system(const ProbeContext& context) {
  System system;
  system.cpu = cpu_name();
  system.kernel = kernel_release();
  system.glibc = or_absent(Version::parse(glibc_version().value_or("")));
  system.root = is_administrator();
  system.address_limit_bytes = or_absent(address_space_limit());
  system.variables = Variables();
  for (const auto* name : k_variables) {
    if (const auto value = get_variable(name, context.variables)) {
      (*system.variables)[name] = to_utf8(*value);
    }
  }
  probe_operating_system(system, context);
  return system;
}

void probe_installation(Hardware& hardware, const ProbeContext& context) {
  // It follows the driver probes, which may have used up the whole deadline.
  constexpr double k_seconds = 1;
  const auto result = run_worker(context, {{"installation"}, deadline_in(k_seconds)});
  if (auto probed = result.part<Hardware>(); !probed.pci.is_skipped()) {
    hardware = std::move(probed);
  }
}

}  // namespace gpu_doctor
