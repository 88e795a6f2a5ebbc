#include "report/cuda_info.hpp"

#include <array>

namespace gpu_doctor {
namespace {

using Shown = Fact<std::string>;

struct GpuView {
  const Gpu& gpu;
  const Architecture* architecture;
  Fact<CudaDevice> cuda;
  Fact<NvmlDevice> nvml;
  Fact<double> fp32_rate;
};

Shown as_number(int value) {
  return cat(value);
}
Shown as_yes_no(bool value) {
  return value ? "yes" : "no";
}
Shown as_switch(int value) {
  return as_yes_no(value != 0);
}
Shown as_bytes(int value) {
  constexpr int k_kibibyte = 1024;
  return value < k_kibibyte ? cat(value, " bytes") : cat(format_bytes(value), " (", value, " bytes)");
}
Shown as_megahertz(int kilohertz) {
  return cat(kilohertz / 1000, " MHz");
}
Shown as_bits(int value) {
  return cat(value, " bits");
}
Shown as_watts(int milliwatts) {
  return cat(format_decimal(milliwatts / 1000.0, 1), " W");
}
Shown as_compute_mode(int mode) {
  constexpr std::array k_modes = {"default", "exclusive thread", "prohibited", "exclusive process"};
  return mode >= 0 && mode < std::ssize(k_modes) ? k_modes.at(static_cast<std::size_t>(mode)) : cat(mode);
}

/// Either driver attributes, of which several are the dimensions of one thing, or something computed.
struct InfoRow {
  std::string_view label;  ///< alone, it starts a section
  std::string_view attributes;
  Shown (*show)(int) = as_number;
  Shown (*compute)(const GpuView&) = nullptr;
};

constexpr InfoRow computed(std::string_view label, Shown (*compute)(const GpuView&)) {
  return {label, "", nullptr, compute};
}

template <auto member, auto show>
Shown from_nvml(const GpuView& view) {
  return view.nvml[member].then(show);
}

Shown as_count(std::int64_t value) {
  return cat(value);
}

Shown cores(const GpuView& view, int multiprocessors) {
  const auto each = view.architecture != nullptr ? view.architecture->cores_per_sm : std::nullopt;
  return each && multiprocessors > 0 ? Shown(cat(std::int64_t{*each} * multiprocessors)) : Absent{};
}

Shown mig_layout(const GpuView& view) {
  return view.nvml[&NvmlDevice::mig_enabled].map([&](bool enabled) {
    Strings instances;
    for (const auto& it : view.nvml->mig_instances) {
      instances.push_back(
          cat(it.name, it.memory_bytes ? cat(", ", format_bytes(*it.memory_bytes)) : "", " (MIG-", it.uuid, ')'));
    }
    return !enabled ? "off" : instances.empty() ? "on, with no instance" : join(instances, "; ");
  });
}

Shown pcie_link(const Fact<int>& generation, const Fact<int>& width) {
  return generation && width ? Shown(cat("generation ", *generation, ", x", *width)) : Absent{};
}

constexpr InfoRow k_info_rows[] = {
    {"Basic"},
    computed("Name", [](const GpuView& it) { return Shown(it.gpu.name); }),
    computed("UUID",
             [](const GpuView& it) {
               const auto uuid = it.cuda[&CudaDevice::uuid] ? it.cuda->uuid : it.nvml[&NvmlDevice::uuid];
               return uuid.map([&](const std::string& text) {
                 return cat(it.cuda && it.nvml[&NvmlDevice::mig_enabled].is(true) ? "MIG-" : "GPU-", text);
               });
             }),
    computed(
        "Compute capability",
        [](const GpuView& it) { return it.gpu.capability.map([](const Version& value) { return value.text(); }); }),
    computed("Architecture",
             [](const GpuView& it) { return it.architecture != nullptr ? Shown(it.architecture->name) : Absent{}; }),
    computed("Global memory",
             [](const GpuView& it) {
               return it.gpu.memory_bytes.map(
                   [](std::int64_t bytes) { return cat(format_bytes(bytes), " (", bytes, " bytes)"); });
             }),
    computed("Free memory", [](const GpuView& it) { return it.gpu.free_bytes.map(format_bytes); }),
    {"Multiprocessors", "MULTIPROCESSOR_COUNT"},
    computed("CUDA cores per multiprocessor", [](const GpuView& it) { return cores(it, 1); }),
    computed("CUDA cores",
             [](const GpuView& it) {
               return cores(it, it.cuda ? it.cuda->attribute("MULTIPROCESSOR_COUNT").value_or(0) : 0);
             }),
    {"Compute mode", "COMPUTE_MODE", as_compute_mode},
    {"Memory architecture"},
    {"Memory bus width", "GLOBAL_MEMORY_BUS_WIDTH", as_bits},
    {"L2 cache", "L2_CACHE_SIZE", as_bytes},
    {"Constant memory", "TOTAL_CONSTANT_MEMORY", as_bytes},
    {"Shared memory per block", "MAX_SHARED_MEMORY_PER_BLOCK", as_bytes},
    {"Shared memory per block, opt-in", "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", as_bytes},
    {"Shared memory per multiprocessor", "MAX_SHARED_MEMORY_PER_MULTIPROCESSOR", as_bytes},
    {"Shared memory reserved per block", "RESERVED_SHARED_MEMORY_PER_BLOCK", as_bytes},
    {"Registers per block", "MAX_REGISTERS_PER_BLOCK"},
    {"Registers per multiprocessor", "MAX_REGISTERS_PER_MULTIPROCESSOR"},
    {"Largest memory pitch", "MAX_PITCH", as_bytes},
    {"Globals cached in L1", "GLOBAL_L1_CACHE_SUPPORTED", as_switch},
    {"Locals cached in L1", "LOCAL_L1_CACHE_SUPPORTED", as_switch},
    {"Advanced memory"},
    {"Unified addressing", "UNIFIED_ADDRESSING", as_switch},
    {"Managed memory", "MANAGED_MEMORY", as_switch},
    {"Concurrent managed access", "CONCURRENT_MANAGED_ACCESS", as_switch},
    {"Host reaches managed memory directly", "DIRECT_MANAGED_MEM_ACCESS_FROM_HOST", as_switch},
    {"Pageable memory access", "PAGEABLE_MEMORY_ACCESS", as_switch},
    {"Uses the host's page tables", "PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES", as_switch},
    {"Maps page-locked host memory", "CAN_MAP_HOST_MEMORY", as_switch},
    {"Registers host memory", "HOST_REGISTER_SUPPORTED", as_switch},
    {"Memory pools", "MEMORY_POOLS_SUPPORTED", as_switch},
    {"Virtual memory management", "VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", as_switch},
    {"Threads and blocks"},
    {"Warp size", "WARP_SIZE"},
    {"Threads per block", "MAX_THREADS_PER_BLOCK"},
    {"Threads per multiprocessor", "MAX_THREADS_PER_MULTIPROCESSOR"},
    {"Blocks per multiprocessor", "MAX_BLOCKS_PER_MULTIPROCESSOR"},
    {"Largest block", "MAX_BLOCK_DIM_ X Y Z"},
    {"Largest grid", "MAX_GRID_DIM_ X Y Z"},
    {"Clocks"},
    {"Highest GPU clock", "CLOCK_RATE", as_megahertz},
    {"Highest memory clock", "MEMORY_CLOCK_RATE", as_megahertz},
    computed("Throttle reasons",
             [](const GpuView& it) {
               return it.nvml[&NvmlDevice::throttle_reasons].map(
                   [](const Strings& all) { return all.empty() ? "none" : join(all, ", "); });
             }),
    {"Texture"},
    {"Largest 1D texture", "MAXIMUM_TEXTURE1D_WIDTH"},
    {"Largest 2D texture", "MAXIMUM_TEXTURE2D_ WIDTH HEIGHT"},
    {"Largest 3D texture", "MAXIMUM_TEXTURE3D_ WIDTH HEIGHT DEPTH"},
    {"Largest layered 1D texture, and layers", "MAXIMUM_TEXTURE1D_LAYERED_ WIDTH LAYERS"},
    {"Largest layered 2D texture, and layers", "MAXIMUM_TEXTURE2D_LAYERED_ WIDTH HEIGHT LAYERS"},
    {"Largest cubemap texture", "MAXIMUM_TEXTURECUBEMAP_WIDTH"},
    {"Largest mipmapped 2D texture", "MAXIMUM_TEXTURE2D_MIPMAPPED_ WIDTH HEIGHT"},
    {"Texture alignment", "TEXTURE_ALIGNMENT", as_bytes},
    {"Texture pitch alignment", "TEXTURE_PITCH_ALIGNMENT", as_bytes},
    {"Surface"},
    {"Largest 1D surface", "MAXIMUM_SURFACE1D_WIDTH"},
    {"Largest 2D surface", "MAXIMUM_SURFACE2D_ WIDTH HEIGHT"},
    {"Largest 3D surface", "MAXIMUM_SURFACE3D_ WIDTH HEIGHT DEPTH"},
    {"Largest layered 1D surface, and layers", "MAXIMUM_SURFACE1D_LAYERED_ WIDTH LAYERS"},
    {"Largest layered 2D surface, and layers", "MAXIMUM_SURFACE2D_LAYERED_ WIDTH HEIGHT LAYERS"},
    {"Largest cubemap surface", "MAXIMUM_SURFACECUBEMAP_WIDTH"},
    {"Surface alignment", "SURFACE_ALIGNMENT", as_bytes},
    {"Advanced features"},
    {"Cooperative launch", "COOPERATIVE_LAUNCH", as_switch},
    {"Multi-device cooperative launch", "COOPERATIVE_MULTI_DEVICE_LAUNCH", as_switch},
    {"Cluster launch", "CLUSTER_LAUNCH", as_switch},
    {"Stream priorities", "STREAM_PRIORITIES_SUPPORTED", as_switch},
    {"Native atomics with the host", "HOST_NATIVE_ATOMIC_SUPPORTED", as_switch},
    {"GPUDirect RDMA", "GPU_DIRECT_RDMA_SUPPORTED", as_switch},
    {"Multicast", "MULTICAST_SUPPORTED", as_switch},
    computed("Peer access to GPUs",
             [](const GpuView& it) {
               return it.cuda.map(
                   [](const CudaDevice& device) { return device.peers.empty() ? "none" : join(device.peers, ", "); });
             }),
    {"Kernel execution"},
    {"Concurrent kernels", "CONCURRENT_KERNELS", as_switch},
    {"Copies overlap kernels", "GPU_OVERLAP", as_switch},
    {"Copy engines", "ASYNC_ENGINE_COUNT"},
    {"Run-time limit on kernels", "KERNEL_EXEC_TIMEOUT", as_switch},
    {"Compute preemption", "COMPUTE_PREEMPTION_SUPPORTED", as_switch},
    computed("Compute processes", from_nvml<&NvmlDevice::processes, as_number>),
    {"Hardware-specific"},
    {"Integrated, sharing host memory", "INTEGRATED", as_switch},
    {"On a multi-GPU board", "MULTI_GPU_BOARD", as_switch},
    {"TCC driver", "TCC_DRIVER", as_switch},
    {"ECC enabled", "ECC_ENABLED", as_switch},
    computed("Corrected ECC errors", from_nvml<&NvmlDevice::corrected_errors, as_count>),
    computed("Uncorrected ECC errors", from_nvml<&NvmlDevice::uncorrected_errors, as_count>),
    computed("Row remap pending", from_nvml<&NvmlDevice::remap_pending, as_yes_no>),
    computed("MIG", mig_layout),
    computed("Temperature",
             [](const GpuView& it) {
               return it.nvml[&NvmlDevice::temperature_celsius].map([](int value) { return cat(value, " \u00B0C"); });
             }),
    computed("Power", from_nvml<&NvmlDevice::power_milliwatts, as_watts>),
    computed("Power limit", from_nvml<&NvmlDevice::power_limit_milliwatts, as_watts>),
    {"PCI"},
    computed("Address",
             [](const GpuView& it) {
               return it.gpu.pci != nullptr ? Shown(it.gpu.pci->address)
                      : it.cuda             ? it.cuda->pci_address
                                            : it.nvml[&NvmlDevice::pci_address];
             }),
    computed("Vendor and device",
             [](const GpuView& it) {
               return it.gpu.pci != nullptr ? Shown(cat(it.gpu.pci->vendor, ':', it.gpu.pci->device)) : Absent{};
             }),
    computed("Link now",
             [](const GpuView& it) {
               return pcie_link(it.nvml[&NvmlDevice::pcie_generation], it.nvml[&NvmlDevice::pcie_width]);
             }),
    computed("Link at most",
             [](const GpuView& it) {
               return pcie_link(it.nvml[&NvmlDevice::pcie_max_generation], it.nvml[&NvmlDevice::pcie_max_width]);
             }),
    {"Persisting L2 cache"},
    {"Largest persisting part", "MAX_PERSISTING_L2_CACHE_SIZE", as_bytes},
    {"Largest access policy window", "MAX_ACCESS_POLICY_WINDOW_SIZE", as_bytes},
    {"Performance"},
    computed("Peak memory bandwidth",
             [](const GpuView& it) {
               return it.cuda.then(peak_bandwidth).map([](double rate) {
                 return cat(format_decimal(rate, 1), " GB/s");
               });
             }),
    computed("Peak FP32 rate",
             [](const GpuView& it) {
               return it.fp32_rate.map([](double rate) { return cat(format_decimal(rate, 1), " TFLOP/s"); });
             }),
    {"FP32 to FP64 ratio", "SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO"},
};

/// "MAX_GRID_DIM_ X Y Z" names three attributes.
Shown show_attributes(const InfoRow& row, const CudaDevice& device) {
  const auto words = split(row.attributes, " ");
  Strings parts;
  for (std::size_t i = words.size() > 1 ? 1 : 0; i < words.size(); ++i) {
    auto shown = device.attribute(i == 0 ? words[0] : words[0] + words[i]).then(row.show);
    if (!shown) {
      return shown;
    }
    parts.push_back(*shown);
  }
  return join(parts, " \u00D7 ");
}

}  // namespace

Fact<double> peak_fp32_rate(const Matrix& matrix, const CudaDevice& device) {
  const auto* architecture = matrix.architecture(device.capability.value_or({}));
  const double rate = 2e3 * (architecture != nullptr ? architecture->cores_per_sm.value_or(0) : 0) *
                      device.attribute("MULTIPROCESSOR_COUNT").value_or(0) *
                      device.attribute("CLOCK_RATE").value_or(0) / 1e12;
  return rate > 0 ? Fact<double>(rate) : Absent{};
}

std::vector<Property> gpu_properties(const Matrix& matrix, const Gpu& gpu) {
  GpuView view{gpu, matrix.architecture(gpu.capability.value_or({}))};
  view.cuda = gpu.cuda != nullptr ? Fact(*gpu.cuda) : Absent{};
  view.nvml = gpu.nvml != nullptr ? Fact(*gpu.nvml) : Absent{};
  view.fp32_rate = view.cuda.then([&](const CudaDevice& device) { return peak_fp32_rate(matrix, device); });
  std::vector<Property> properties;
  std::string section;
  for (const auto& row : k_info_rows) {
    if (row.compute == nullptr && row.attributes.empty()) {
      section = row.label;
    } else {
      properties.push_back({section, std::string(row.label),
                            row.compute != nullptr ? row.compute(view) : view.cuda.then([&](const CudaDevice& it) {
                              return show_attributes(row, it);
                            })});
    }
  }
  return properties;
}

}  // namespace gpu_doctor
