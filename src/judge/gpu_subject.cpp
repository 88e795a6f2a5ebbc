#include <array>

#include "compat/errors.hpp"
#include "judge/subjects.hpp"

namespace gpu_doctor {
namespace {

template <class Device>
Fact<Device> source(const Device* device, bool probed) {
  return device != nullptr ? Fact<Device>(*device) : probed ? Absent{} : Fact<Device>();
}

Fact<std::string> error_of(const Fact<Outcome>& outcome) {
  return outcome.then(
      [](const Outcome& it) { return it.passed() ? Absent{} : Fact<std::string>(describe_outcome(it)); });
}

void describe_architecture(Subject& subject, const Gpu& gpu, const Matrix& matrix) {
  const auto row = gpu.capability.then([&](const Version& capability) {
    const auto* found = matrix.architecture(capability);
    return found != nullptr ? Fact<const Architecture*>(found) : matrix.gap(cat("Compute capability ", capability));
  });
  const auto set = [&](std::string_view path, auto member, std::string_view field) {
    subject.set(path, row.then([&](const Architecture* it) { return or_absent(it->*member); }),
                gpu.capability_inferred || (row && (*row)->doubts(field)));
  };
  subject.set("gpu.architecture", row.map([](const Architecture* it) { return it->name; }));
  subject.set("gpu.first_cuda", row.map([](const Architecture* it) { return it->first_cuda; }));
  set("gpu.last_cuda", &Architecture::last_cuda, "last_cuda");
  set("gpu.first_driver", &Architecture::first_driver, "first_driver");
  set("gpu.last_driver", &Architecture::last_driver, "last_driver");
  set("gpu.open_module", &Architecture::open_module, "open_module");
}

void describe_health(Subject& subject, const Fact<NvmlDevice>& nvml) {
  subject.set("gpu.nvml_code", nvml[&NvmlDevice::code]);
  subject.set("gpu.processes", nvml[&NvmlDevice::processes]);
  subject.set("gpu.mig_enabled", nvml[&NvmlDevice::mig_enabled]);
  subject.set("gpu.mig_instances",
              nvml.map([](const NvmlDevice& it) { return static_cast<std::int64_t>(it.mig_instances.size()); }));
  subject.set("gpu.nvml_index", nvml[&NvmlDevice::index]);
  subject.set("gpu.uncorrected_errors", nvml[&NvmlDevice::uncorrected_errors]);
  subject.set("gpu.remap_pending", nvml[&NvmlDevice::remap_pending]);
  subject.set("gpu.remap_failed", nvml[&NvmlDevice::remap_failed]);
  subject.set("gpu.temperature", nvml[&NvmlDevice::temperature_celsius]);
  subject.set("gpu.throttle_reasons", nvml[&NvmlDevice::throttle_reasons]);
}

/// Several outcomes of one GPU, as the first error and the first wrong result among them.
void describe_kernels(Subject& subject, const Fact<CudaDevice>& cuda, const Fact<Outcome>& built) {
  const auto context = cuda[&CudaDevice::context];
  const auto ptx = context && !context->passed() ? context : cuda[&CudaDevice::ptx_kernel];
  subject.set("kernel.code", ptx[&Outcome::code]);
  subject.set("kernel.error", error_of(ptx));

  const auto cubin = cuda[&CudaDevice::nvrtc_cubin_kernel];
  const auto nvrtc = cubin && !cubin->passed() ? cubin : cuda[&CudaDevice::nvrtc_ptx_kernel];
  subject.set("nvrtc_kernel.compiled", nvrtc.map([](const Outcome& it) { return !it.call.starts_with("nvrtc"); }));
  subject.set("nvrtc_kernel.code", nvrtc[&Outcome::code]);
  subject.set("nvrtc_kernel.error", error_of(nvrtc));
  subject.set("built_kernel.code", built[&Outcome::code]);
  subject.set("built_kernel.error", error_of(built));

  const auto measured = cuda[&CudaDevice::measurements];
  const auto memory = measured[&Measurements::memory_test];
  const auto peer = measured[&Measurements::peer_copy];
  const auto deep = memory && !memory->passed() ? memory : peer ? peer : Absent{};
  subject.set("deep.error", error_of(deep));
  subject.set("deep.code", deep[&Outcome::code]);
  const std::array all = {ptx, cubin, nvrtc, built, deep};
  const auto* wrong = find_first(all, [](const Fact<Outcome>& it) { return it && it->wrong; });
  subject.set("kernel.wrong", wrong != nullptr ? error_of(*wrong) : ptx.then([](const Outcome& /*right*/) {
    return Fact<std::string>(Absent{});
  }));
}

void describe_gpu(Subject& subject, const Gpu& gpu, const Machine& machine) {
  const bool probed = !machine.snapshot.described;
  const auto cuda = source(gpu.cuda, probed);
  const auto nvml = source(gpu.nvml, probed);
  const auto pci = source(gpu.pci, probed);
  subject.set("gpu.name", gpu.name);
  subject.set("gpu.capability", gpu.capability, gpu.capability_inferred);
  subject.set("gpu.target", gpu.capability.map([](const Version& it) { return Target::for_capability(it).text(); }));
  subject.set("gpu.in_use", gpu.in_use);
  subject.set("gpu.in_cuda", gpu.cuda != nullptr);
  subject.set("gpu.in_nvml", gpu.nvml != nullptr);
  subject.set("gpu.address", pci[&PciDevice::address]);
  subject.set("gpu.kernel_driver", probed ? pci[&PciDevice::driver] : Absent{});
  subject.set("gpu.responds", pci[&PciDevice::responds]);
  subject.set("gpu.free_memory", gpu.free_bytes.map(format_bytes));
  subject.set("gpu.free_mebibytes", gpu.free_bytes.map([](std::int64_t bytes) { return bytes >> 20U; }));
  const auto mode = cuda.then([](const CudaDevice& it) { return it.attribute("COMPUTE_MODE"); });
  subject.set("gpu.compute_mode", mode ? mode : nvml[&NvmlDevice::compute_mode]);

  const auto& code = machine.build.code;
  const bool known_code = machine.snapshot.toolchain.toolkit && !code.empty();
  subject.set("gpu.runs_build", !known_code ? Absent{} : gpu.capability.map([&](const Version& capability) {
    constexpr std::array k_names = {"no", "perhaps", "ptx", "machine code"};
    return std::string(k_names.at(static_cast<std::size_t>(fit(code, capability))));
  }));
  describe_architecture(subject, gpu, machine.matrix);
  describe_health(subject, nvml);
  const auto* trial = machine.build.trial;
  describe_kernels(subject, cuda, gpu.primary && trial != nullptr && !trial->run.is_skipped() ? trial->run : Absent{});
}

}  // namespace

void add_gpu_subjects(Subjects& subjects, const Subject& root, const Machine& machine) {
  for (std::size_t i = 0; i < machine.gpus.size(); ++i) {
    auto& subject = add_subject(subjects, "gpu", machine.gpus[i].label(), &root, i);
    subject.gravest = machine.gpus[i].primary ? Status::fail : Status::warn;
    describe_gpu(subject, machine.gpus[i], machine);
  }
}

}  // namespace gpu_doctor
