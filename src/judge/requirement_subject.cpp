#include <array>

#include "compat/requirement.hpp"
#include "judge/subjects.hpp"

namespace gpu_doctor {
namespace {

struct Measured {
  Fact<bool> met;
  std::string actual;
};

/// The size on the box. ECC and firmware take up to a tenth of it: a 16 GB T4 reports 14.6 GiB.
std::int64_t sold_size(std::int64_t bytes) {
  constexpr std::array<std::int64_t, 28> k_gigabytes = {1,  2,  3,  4,  5,  6,  8,  10,  11,  12,  16,  20,  24,  32,
                                                        40, 48, 64, 72, 80, 94, 96, 128, 141, 144, 180, 192, 270, 288};
  const auto* size = find_first(k_gigabytes, [&](std::int64_t it) { return it << 30U >= bytes; });
  return size != nullptr && bytes >= (*size << 30U) / 10 * 9 ? *size << 30U : bytes;
}

bool is_per_gpu(const Requirement& requirement) {
  return requirement.name == "cc" || requirement.name.ends_with("memory");
}

Measured measure(const Requirement& requirement, const Fact<Version>& version, std::string_view what) {
  if (version.is_absent()) {
    return {false, cat("there is no ", what)};
  }
  return {version.map([&](const Version& it) { return requirement.holds_for(it); }),
          cat("the ", what, " is ", version.value_or({}))};
}

Measured measure_gpu(const Requirement& requirement, const Gpu& gpu) {
  if (requirement.name == "cc") {
    return {measure(requirement, gpu.capability, "").met,
            cat(gpu.name, " has compute capability ", gpu.capability.value_or({}))};
  }
  const bool total = requirement.name == "memory";
  const auto& bytes = total ? gpu.memory_bytes : gpu.free_bytes;
  return {bytes.map([&](std::int64_t it) { return requirement.holds_for(total ? sold_size(it) : it); }),
          cat(gpu.name, " has ", format_bytes(bytes.value_or(0)), total ? "" : " free")};
}

/// The GPUs that work and meet all of `requirements`, counted as those that surely do and those that may.
struct Tally {
  std::int64_t sure = 0;
  std::int64_t possible = 0;
  Strings shortfalls;
};

Tally tally(const Machine& machine, const std::vector<Requirement>& requirements, bool must_work) {
  Tally result;
  for (const auto& gpu : machine.gpus) {
    bool sure = gpu.in_use && (gpu.may_work() || !must_work);
    bool possible = sure;
    for (const auto& requirement : requirements) {
      const auto measured = possible && is_per_gpu(requirement) ? measure_gpu(requirement, gpu) : Measured{true};
      sure = sure && measured.met.is(true);
      if (measured.met.is(false)) {
        possible = false;
        add_once(result.shortfalls, measured.actual);
      }
    }
    result.sure += sure ? 1 : 0;
    result.possible += possible ? 1 : 0;
  }
  return result;
}

Measured measure_gpus(const Requirement& requirement, const std::vector<Requirement>& all, const Machine& machine) {
  if (!machine.has_nvidia_gpu) {
    return {machine.has_nvidia_gpu};
  }
  if (requirement.name == "gpus") {
    const auto counted = tally(machine, all, true);
    const bool met = requirement.holds_for(counted.sure);
    auto actual = cat("the count is ", count_of(static_cast<std::size_t>(counted.possible), "working GPU"));
    actual += counted.shortfalls.empty()
                  ? ""
                  : cat(" that meet the other requirements (", join(counted.shortfalls, "; "), ')');
    return {met == requirement.holds_for(counted.possible) ? Fact<bool>(met) : Skipped{}, actual};
  }
  // One GPU must meet them all. A requirement that some GPU meets is blamed only if each of the others is met too.
  auto counted = tally(machine, {requirement}, false);
  const bool each_is_met =
      std::all_of(all.begin(), all.end(), [&](const Requirement& it) { return tally(machine, {it}, false).sure > 0; });
  counted = each_is_met ? tally(machine, all, false) : counted;
  return {counted.sure > 0 || counted.possible == 0 ? Fact<bool>(counted.sure > 0) : Skipped{},
          counted.shortfalls.empty() ? "there is no NVIDIA GPU" : join(counted.shortfalls, "; ")};
}

Measured measure_opencl(const Requirement& requirement, const Machine& machine) {
  bool met = false;
  Strings seen;
  const auto& opencl = machine.snapshot.opencl;
  for (const auto* platform : opencl ? opencl->platforms() : std::vector<const OpenclPlatform*>()) {
    for (const auto& device : platform->devices) {
      if ((device.kernel && !device.kernel->passed()) || (machine.needs.covers("opencl-gpu") && !device.is_gpu())) {
        continue;
      }
      const auto version = Version::find(property(device.properties, "CL_DEVICE_VERSION")).value_or(Version());
      const bool fp64 = requirement.name == "fp64";
      met = met || (fp64 ? has_fp64(device) : version.size() > 0 && requirement.holds_for(version));
      add_once(seen, cat(property(device.properties, "CL_DEVICE_NAME"),
                         fp64 ? " has no double precision" : cat(" has OpenCL ", version)));
    }
  }
  return {opencl.map([&](const Opencl& /*probed*/) { return met; }),
          seen.empty() ? "there is no working OpenCL device" : join(seen, "; ")};
}

Measured measure(const Requirement& requirement, const std::vector<Requirement>& all, const Machine& machine) {
  const auto& name = requirement.name;
  if (name == "toolkit") {
    // 12.4.1 is an update, and 12.4.131 is nvcc's build.
    const auto own = machine.snapshot.toolchain.toolkit[&Toolkit::version];
    return measure(requirement, requirement.version[2] >= 10 && own && own->size() > 2 ? own : machine.build.release,
                   "CUDA toolkit");
  }
  if (name.starts_with("driver")) {
    return name == "driver" ? measure(requirement, machine.driver.version, "driver")
                            : measure(requirement, machine.driver.cuda, "driver's CUDA version");
  }
  if (name == "opencl" || (name == "fp64" && machine.needs.covers("opencl"))) {
    return measure_opencl(requirement, machine);
  }
  if (name == "fp64") {
    const auto first_with_doubles = *Requirement::parse("cc>=1.3");
    return measure_gpus(first_with_doubles, {first_with_doubles}, machine);
  }
  return measure_gpus(requirement, all, machine);
}

}  // namespace

void add_requirement_subjects(Subjects& subjects, const Subject& root, const Machine& machine) {
  std::vector<Requirement> all;
  for (const auto& text : machine.request.requirements) {
    if (const auto requirement = Requirement::parse(text)) {
      all.push_back(*requirement);
    }
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto measured = measure(all[i], all, machine);
    auto& subject = add_subject(subjects, "requirement", all[i].text, &root, i);
    subject.set("requirement.text", all[i].text);
    subject.set("requirement.name", all[i].name);
    subject.set("requirement.met", measured.met);
    subject.set("requirement.actual", measured.actual);
  }
}

}  // namespace gpu_doctor
