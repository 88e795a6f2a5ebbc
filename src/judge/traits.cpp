#include "judge/traits.hpp"

#include "compat/names.hpp"

namespace gpu_doctor {

std::map<std::string, std::string> traits_of(const Machine& machine) {
  std::map<std::string, std::string> traits;
  const auto add = [&](const char* name, const auto& fact) {
    if (fact || fact.is_absent()) {
      traits[name] = fact ? cat(*fact) : "none";
    }
  };
  std::map<std::string, int> counts;
  for (const auto& gpu : machine.gpus) {
    counts[gpu.name] += gpu.in_use ? 1 : 0;
  }
  Strings gpus;
  for (const auto& [name, count] : counts) {
    gpus.insert(gpus.end(), count > 0 ? 1 : 0, cat(count, " \u00D7 ", name));
  }
  const auto& snapshot = machine.snapshot;
  add("GPUs", machine.has_nvidia_gpu.map([&](bool /*any*/) { return gpus.empty() ? "none" : join(gpus, ", "); }));
  add("driver", machine.driver.version);
  add("toolkit", snapshot.toolchain.toolkit[&Toolkit::version]);
  add("host compiler", snapshot.toolchain.host.map(compiler_name));
  add("kernel", snapshot.system.kernel);
  add("glibc", snapshot.system.glibc);
  return traits;
}

}  // namespace gpu_doctor
