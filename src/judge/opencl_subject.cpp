#include "compat/errors.hpp"
#include "judge/subjects.hpp"

namespace gpu_doctor {
namespace {

bool ran(const OpenclDevice& device) {
  return device.kernel && device.kernel->passed();
}

/// Whether CUDA found a GPU full or taken, which then fails under OpenCL for the same reason.
bool cuda_is_busy(const Machine& machine) {
  return find_first(machine.gpus,
                    [](const Gpu& gpu) {
                      const int code = gpu.cuda != nullptr ? gpu.cuda->context[&Outcome::code].value_or(0) : 0;
                      return code == 2 || code == 46;
                    }) != nullptr &&
         !machine.needs.covers("opencl");
}

void describe_run(Subject& root, const Fact<Opencl>& opencl, const std::vector<const OpenclPlatform*>& platforms) {
  const auto of_run = [&](auto member) { return opencl.then([&](const Opencl& it) { return it.run.*member; }); };
  const auto count = [&](auto counts) {
    std::int64_t total = 0;
    for (const auto* platform : platforms) {
      total += std::count_if(platform->devices.begin(), platform->devices.end(), counts);
    }
    return of_run(&OpenclRun::loader).map([&](const std::string& /*loader*/) { return total; });
  };
  root.set("opencl.loader", of_run(&OpenclRun::loader));
  root.set("opencl.load_error", of_run(&OpenclRun::load_error));
  root.set("opencl.code", of_run(&OpenclRun::code));
  root.set("opencl.error", of_run(&OpenclRun::code).then([](int code) {
    return code == 0 ? Absent{} : Fact(describe_outcome({"clGetPlatformIDs", code}));
  }));
  root.set("opencl.devices", count([](const OpenclDevice& /*any*/) { return true; }));
  root.set("opencl.gpus", count([](const OpenclDevice& it) { return it.is_gpu(); }));
  root.set("opencl.stopped_in", of_run(&OpenclRun::interruption)[&Interruption::call]);
  root.set("opencl.hung", of_run(&OpenclRun::interruption)[&Interruption::hung]);
  root.set("opencl.ending", of_run(&OpenclRun::interruption)[&Interruption::ending]);
  root.set("opencl.nvidia_library", opencl.then([](const Opencl& it) { return it.nvidia_library; }));
  root.set("opencl.culprit_known", opencl.map([](const Opencl& it) {
    return find_first(it.icds, [](const Icd& icd) { return icd.alone && icd.alone->interruption; }) != nullptr;
  }));
  Strings empty;
  for (const auto* platform : platforms) {
    if (platform->devices.empty()) {
      empty.push_back(property(platform->properties, "CL_PLATFORM_NAME"));
    }
  }
  root.set("opencl.empty_platforms",
           opencl.then([&](const Opencl& /*probed*/) { return empty.empty() ? Absent{} : Fact(empty); }));
  root.set("opencl.icds", opencl.map([](const Opencl& it) {
    Strings libraries;
    for (const auto& icd : it.icds) {
      libraries.push_back(icd.library);
    }
    return join(libraries, ", ");
  }));
}

void describe_icd(Subject& subject, const Icd& icd, const OpenclRun& together) {
  const auto& errors = icd.alone ? icd.alone->load_errors : together.load_errors;
  const auto error = errors.find(icd.library);
  const auto stopped = icd.alone ? icd.alone->interruption : Absent{};
  subject.set("icd.file", icd.file);
  subject.set("icd.is_file", icd.file.ends_with(".icd"));
  subject.set("icd.library", Fact<std::string>(icd.library));
  subject.set("icd.load_error", error != errors.end() ? error->second : "");
  subject.set("icd.stopped_in", stopped[&Interruption::call]);
  subject.set("icd.hung", stopped[&Interruption::hung]);
  subject.set("icd.ending", stopped[&Interruption::ending]);
}

void describe_device(Subject& subject, const OpenclDevice& device) {
  subject.set("device.name", subject.name);
  subject.set("device.is_gpu", device.is_gpu());
  subject.set("device.version", Version::find(property(device.properties, "CL_DEVICE_VERSION")));
  subject.set("device.fp64", has_fp64(device));
  subject.set("device.wrong", device.kernel[&Outcome::wrong]);
  subject.set("device.code", device.kernel[&Outcome::code]);
  subject.set("device.error", device.kernel.then([](const Outcome& it) {
    return it.passed() ? Absent{} : Fact(describe_outcome(it));
  }));
  subject.set("device.log", device.kernel && device.kernel->code != 0 && !device.kernel->detail.empty()
                                ? first_error_line(device.kernel->detail)
                                : "");
}

}  // namespace

void add_opencl_subjects(Subjects& subjects, Subject& root, const Machine& machine) {
  const auto& opencl = machine.snapshot.opencl;
  const auto platforms = opencl ? opencl->platforms() : std::vector<const OpenclPlatform*>();
  describe_run(root, opencl, platforms);
  for (std::size_t i = 0; opencl && i < opencl->icds.size(); ++i) {
    describe_icd(add_subject(subjects, "icd", opencl->icds[i].file, &root, i), opencl->icds[i], opencl->run);
  }
  const auto suffices = [&](const OpenclDevice& it) { return it.is_gpu() || !machine.needs.covers("opencl-gpu"); };
  const bool one_works =
      find_first(platforms, [&](const OpenclPlatform* platform) {
        return find_first(platform->devices, [&](const auto& it) { return suffices(it) && ran(it); }) != nullptr;
      }) != nullptr;
  for (const auto* platform : platforms) {
    for (const auto& device : platform->devices) {
      auto& subject = add_subject(subjects, "opencl_device", property(device.properties, "CL_DEVICE_NAME"), &root);
      subject.gravest = one_works || !suffices(device) ? Status::warn : Status::fail;
      describe_device(subject, device);
      subject.set("device.busy",
                  contains(property(device.properties, "CL_DEVICE_VENDOR"), "NVIDIA") && cuda_is_busy(machine));
    }
  }
}

}  // namespace gpu_doctor
