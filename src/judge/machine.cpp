#include "judge/machine.hpp"

namespace gpu_doctor {
namespace {

Fact<bool> find_nvidia_gpu(const Snapshot& snapshot, const std::vector<Gpu>& gpus) {
  if (!gpus.empty() || snapshot.system.tegra.is(true) || snapshot.hardware.wsl_library.is(true)) {
    return true;
  }
  if (snapshot.described) {
    return snapshot.described->gpus.map([](const auto& /*none*/) { return false; });
  }
  if (snapshot.system.os.is("macos") || snapshot.system.wsl.is(true) || snapshot.hardware.pci.is_absent()) {
    return false;
  }
  return snapshot.hardware.pci.map([](const auto& /*others*/) { return false; });
}

std::string find_other_gpu(const Snapshot& snapshot) {
  for (const auto* platform : snapshot.opencl ? snapshot.opencl->platforms() : std::vector<const OpenclPlatform*>()) {
    for (const auto& device : platform->devices) {
      const auto vendor = property(device.properties, "CL_DEVICE_VENDOR");
      if (device.is_gpu() && !contains(vendor, "NVIDIA")) {
        return vendor.starts_with("Advanced") ? "AMD" : vendor.empty() ? "another maker" : split(vendor, " (").at(0);
      }
    }
  }
  // Servers and virtual machines have display adapters that compute nothing, so only these makers count.
  for (const auto& device : items(snapshot.hardware.pci)) {
    if (device.vendor == "1002" || device.vendor == "8086") {
      return device.vendor == "1002" ? "AMD" : "Intel";
    }
  }
  return "";
}

Needs default_needs(const Machine& machine) {
  const auto& snapshot = machine.snapshot;
  Needs needs;
  const bool is_query = snapshot.system.variables.is_skipped() && snapshot.described;
  if (is_query) {
    needs.outside = Status::note;
    if (!snapshot.described->gpus.is_skipped() || !snapshot.described->driver.is_skipped()) {
      needs.needs.emplace_back("run");
    }
  } else if (!machine.has_nvidia_gpu.is(true) && !machine.other_gpu.empty()) {
    needs = {{"opencl", "opencl-gpu"}, Status::note};
  } else {
    needs.needs.emplace_back("run");
  }
  const bool nvcc_counts = snapshot.toolchain.toolkit && (machine.has_nvidia_gpu.is(true) || snapshot.described);
  if (nvcc_counts || machine.request.describes_build()) {
    needs.needs.emplace_back("build");
  }
  return needs;
}

Needs derive_needs(const Machine& machine) {
  const auto& request = machine.request;
  auto needs = request.names_purposes() ? Needs{request.purposes, Status::note} : default_needs(machine);
  // A framework brings its own runtime, so the toolkit's need not suit the driver unless something is built with it.
  if (needs.covers("run") && (needs.covers("build") || !request.cuda.empty())) {
    needs.needs.emplace_back("run-built");
  }
  if (request.runs_nvcc()) {
    add_once(needs.needs, "build");
    add_once(needs.needs, "run-built");
  }
  if (!request.frameworks.empty()) {
    add_once(needs.needs, "run");
    needs.needs.emplace_back("framework");
  }
  return needs;
}

}  // namespace

Machine derive_machine(const Matrix& matrix, const Case& subject) {
  Machine machine{matrix, subject.snapshot, subject.request};
  machine.gpus = join_gpus(matrix, subject.snapshot, subject.request.device);
  machine.driver = derive_driver(matrix, subject.snapshot);
  machine.build = derive_build(matrix, subject, machine.gpus);
  machine.has_nvidia_gpu = find_nvidia_gpu(subject.snapshot, machine.gpus);
  machine.other_gpu = find_other_gpu(subject.snapshot);
  machine.needs = derive_needs(machine);
  return machine;
}

Strings need_names() {
  return {"run", "build", "opencl", "run-built", "opencl-gpu", "framework"};
}

}  // namespace gpu_doctor
