#include "compat/names.hpp"
#include "platform/windows.hpp"
#include "probes/cuda.hpp"
#include "probes/machine.hpp"
#include "probes/machine_nonlinux.hpp"
#include "probes/opencl.hpp"
#include "probes/visual_studio.hpp"

namespace gpu_doctor {
namespace {

constexpr std::string_view k_display_class = "{4d36e968-e325-11ce-bfc1-08002be10318}";
constexpr const char* k_vendors_key = R"(SOFTWARE\Khronos\OpenCL\Vendors)";

/// A GPU without a driver has no setup class, but its ids still hold its PCI class.
bool is_gpu(const PlugDevice& device) {
  return device.class_guid == k_display_class || contains(join(device.ids, " "), "CC_03");
}

std::string id_part(const PlugDevice& device, std::string_view mark) {
  return lower(after(join(device.ids, " "), mark).substr(0, 4));
}

PciDevice describe_device(const PlugDevice& device) {
  PciDevice pci{.vendor = id_part(device, "VEN_"),
                .device = id_part(device, "DEV_"),
                .driver = device.service.empty() ? Absent{} : Fact(device.service),
                .responds = Absent{}};
  // The bus number has the segment above its low byte, and the address holds the slot and the function.
  pci.address = device.bus && device.address ? pci_address(*device.bus >> 8U, *device.bus & 0xFFU,
                                                           *device.address >> 16U, *device.address & 0xFFFFU)
                                             : cat("PCI id ", pci.vendor, ':', pci.device);
  return pci;
}

/// Current drivers register OpenCL in their own key, or in that of a software component that they install.
void add_driver_implementations(Opencl& opencl, const std::string& enumerator) {
  for (const auto& device : list_devices(enumerator).value_or(std::vector<PlugDevice>())) {
    if (!device.driver_key.empty()) {
      auto values = read_registry(device.driver_key);
      for (const auto& library : values["OpenCLDriverName"].texts) {
        opencl.icds.push_back({"The display driver", library});
      }
    }
  }
}

}  // namespace

void probe_operating_system(System& system, const ProbeContext& context) {
  describe_plain_system(system, "windows");
  if (const auto features = processor_features()) {
    system.cpu_features = *features;
  }
  system.variables->merge(studio_variables(context));
}

Hardware probe_hardware() {
  auto hardware = plain_hardware();
  const auto devices = list_devices("PCI");
  if (!devices) {
    hardware.pci = Unknown{"Windows does not list the PCI devices"};
    return hardware;
  }
  hardware.pci = std::vector<PciDevice>();
  for (const auto& device : *devices) {
    if (!is_gpu(device)) {
      continue;
    }
    hardware.pci->push_back(describe_device(device));
    const auto version = device.service == "nvlddmkm"
                             ? parse_driver_version(read_registry(device.driver_key)["DriverVersion"].text())
                             : std::nullopt;
    if (version) {
      hardware.module = LoadedModule{*version, Absent{}};
    }
  }
  return hardware;
}

Opencl find_opencl_implementations(const ProbeContext& context) {
  Opencl opencl{.nvidia_library = Absent{}};
  for (const auto& library : split(context.variable("OCL_ICD_FILENAMES"), ";")) {
    opencl.icds.push_back({"OCL_ICD_FILENAMES", library});
  }
  add_driver_implementations(opencl, "PCI");
  add_driver_implementations(opencl, "SWD");
  for (const auto& [library, value] : read_registry(k_vendors_key)) {
    // Any other value disables it.
    if (value.number == 0U) {
      opencl.icds.push_back({cat("HKLM\\", k_vendors_key), library});
    }
  }
  if (const auto* own =
          find_first(opencl.icds, [](const Icd& it) { return contains(lower(it.library), "nvopencl"); })) {
    opencl.nvidia_library = own->library;
  }
  return opencl;
}

}  // namespace gpu_doctor
