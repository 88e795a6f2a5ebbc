#pragma once

#include <map>

#include "base/fact.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "facts/outcome.hpp"

namespace gpu_doctor {

/// The results of `--deep`. Rates are in 10^9 bytes a second.
struct Measurements {
  Fact<double> device_rate;  ///< read plus written
  Fact<double> upload_rate;
  Fact<double> download_rate;
  Fact<std::int64_t> tested_bytes;
  Fact<Outcome> memory_test;
  Fact<double> peer_rate;  ///< to the next GPU
  Fact<Outcome> peer_copy;

  static void fields(auto& self, auto&& visit) {
    visit("device_rate", self.device_rate);
    visit("upload_rate", self.upload_rate);
    visit("download_rate", self.download_rate);
    visit("tested_bytes", self.tested_bytes);
    visit("memory_test", self.memory_test);
    visit("peer_rate", self.peer_rate);
    visit("peer_copy", self.peer_copy);
  }
};

struct CudaDevice {
  int ordinal = 0;
  Fact<std::string> name;
  Fact<std::string> uuid;  ///< without its GPU- or MIG- prefix
  Fact<std::string> pci_address;
  Fact<Version> capability;
  Fact<std::int64_t> memory_bytes;
  Fact<std::int64_t> free_bytes;
  std::map<std::string, int> attributes;  ///< by cuda.h's names less CU_DEVICE_ATTRIBUTE_; only those answered
  std::vector<int> peers;                 ///< the ordinals whose memory it can reach
  Fact<Outcome> context;
  Fact<Outcome> ptx_kernel;
  Fact<Outcome> nvrtc_cubin_kernel;
  Fact<Outcome> nvrtc_ptx_kernel;
  Fact<Measurements> measurements;

  Fact<int> attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? Absent{} : Fact<int>(found->second);
  }

  static void fields(auto& self, auto&& visit) {
    visit("ordinal", self.ordinal);
    visit("name", self.name);
    visit("uuid", self.uuid);
    visit("pci_address", self.pci_address);
    visit("capability", self.capability);
    visit("memory_bytes", self.memory_bytes);
    visit("free_bytes", self.free_bytes);
    visit("attributes", self.attributes);
    visit("peers", self.peers);
    visit("context", self.context);
    visit("ptx_kernel", self.ptx_kernel);
    visit("nvrtc_cubin_kernel", self.nvrtc_cubin_kernel);
    visit("nvrtc_ptx_kernel", self.nvrtc_ptx_kernel);
    visit("measurements", self.measurements);
  }
};

/// From the memory clock, at two transfers a cycle, and the bus width. In 10^9 bytes a second.
inline Fact<double> peak_bandwidth(const CudaDevice& device) {
  const double peak = 2e3 * device.attribute("MEMORY_CLOCK_RATE").value_or(0) *
                      device.attribute("GLOBAL_MEMORY_BUS_WIDTH").value_or(0) / 8 / 1e9;
  return peak > 0 ? Fact<double>(peak) : Absent{};
}

struct Nvrtc {
  std::string library;
  Fact<Version> version;
  Fact<Outcome> compile;  ///< of the test kernel, for NVRTC's default target or the first GPU

  static void fields(auto& self, auto&& visit) {
    visit("library", self.library);
    visit("version", self.version);
    visit("compile", self.compile);
  }
};

struct Cudart {
  std::string library;
  Fact<Version> version;
  Fact<int> code;  ///< of cudaGetDeviceCount

  static void fields(auto& self, auto&& visit) {
    visit("library", self.library);
    visit("version", self.version);
    visit("code", self.code);
  }
};

/// The driver API, and the two toolkit libraries that are tried against it.
struct Cuda {
  Fact<std::string> library;       ///< the path that the loader picked
  Fact<std::string> library_file;  ///< the file behind its links
  Fact<std::string> load_error;    ///< why a library that exists did not load
  Fact<Version> version;           ///< the newest CUDA that the driver supports
  Fact<Outcome> start;             ///< cuInit, and counting the devices
  Fact<std::vector<CudaDevice>> devices;
  Fact<Nvrtc> nvrtc;
  Fact<Cudart> cudart;
  Fact<Interruption> interruption;

  static void fields(auto& self, auto&& visit) {
    visit("library", self.library);
    visit("library_file", self.library_file);
    visit("load_error", self.load_error);
    visit("version", self.version);
    visit("start", self.start);
    visit("devices", self.devices);
    visit("nvrtc", self.nvrtc);
    visit("cudart", self.cudart);
    visit("interruption", self.interruption);
  }
};

struct MigInstance {
  std::string name;
  std::string uuid;
  Fact<std::int64_t> memory_bytes;

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("uuid", self.uuid);
    visit("memory_bytes", self.memory_bytes);
  }
};

/// A field that the GPU does not support is absent.
struct NvmlDevice {
  int index = 0;
  int code = 0;  ///< why NVML gave no handle for it
  Fact<std::string> name;
  Fact<std::string> uuid;  ///< without its GPU- prefix
  Fact<std::string> pci_address;
  Fact<Version> capability;
  Fact<std::int64_t> memory_bytes;
  Fact<std::int64_t> free_bytes;
  Fact<int> compute_mode;
  Fact<int> processes;
  Fact<bool> mig_enabled;
  std::vector<MigInstance> mig_instances;
  Fact<bool> ecc_enabled;
  Fact<std::int64_t> corrected_errors;    ///< since the driver loaded
  Fact<std::int64_t> uncorrected_errors;  ///< since the driver loaded
  Fact<bool> remap_pending;
  Fact<bool> remap_failed;
  Fact<int> temperature_celsius;
  Fact<int> power_milliwatts;
  Fact<int> power_limit_milliwatts;
  Fact<Strings> throttle_reasons;
  Fact<int> pcie_generation;
  Fact<int> pcie_max_generation;
  Fact<int> pcie_width;
  Fact<int> pcie_max_width;

  static void fields(auto& self, auto&& visit) {
    visit("index", self.index);
    visit("code", self.code);
    visit("name", self.name);
    visit("uuid", self.uuid);
    visit("pci_address", self.pci_address);
    visit("capability", self.capability);
    visit("memory_bytes", self.memory_bytes);
    visit("free_bytes", self.free_bytes);
    visit("compute_mode", self.compute_mode);
    visit("processes", self.processes);
    visit("mig_enabled", self.mig_enabled);
    visit("mig_instances", self.mig_instances);
    visit("ecc_enabled", self.ecc_enabled);
    visit("corrected_errors", self.corrected_errors);
    visit("uncorrected_errors", self.uncorrected_errors);
    visit("remap_pending", self.remap_pending);
    visit("remap_failed", self.remap_failed);
    visit("temperature_celsius", self.temperature_celsius);
    visit("power_milliwatts", self.power_milliwatts);
    visit("power_limit_milliwatts", self.power_limit_milliwatts);
    visit("throttle_reasons", self.throttle_reasons);
    visit("pcie_generation", self.pcie_generation);
    visit("pcie_max_generation", self.pcie_max_generation);
    visit("pcie_width", self.pcie_width);
    visit("pcie_max_width", self.pcie_max_width);
  }
};

struct Nvml {
  Fact<std::string> library;
  Fact<int> code;  ///< of nvmlInit
  Fact<Version> driver;
  Fact<std::vector<NvmlDevice>> devices;
  Fact<Interruption> interruption;

  static void fields(auto& self, auto&& visit) {
    visit("library", self.library);
    visit("code", self.code);
    visit("driver", self.driver);
    visit("devices", self.devices);
    visit("interruption", self.interruption);
  }
};

}  // namespace gpu_doctor
