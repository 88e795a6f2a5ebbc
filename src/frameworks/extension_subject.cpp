#include "compat/names.hpp"
#include "frameworks/subjects.hpp"

// What torch/utils/cpp_extension.py checks before it lets nvcc run.

namespace gpu_doctor {
namespace {

/// The last row wins, since it may name one build of nvcc.
const ExtensionCompiler* compiler_bounds(const Fact<Version>& nvcc, const Fact<std::string>& family) {
  const ExtensionCompiler* found = nullptr;
  if (nvcc && family) {
    for (const auto& row : framework_table("torch").extension_compilers) {
      const auto names = [&](const Version& it) { return it.size() <= nvcc->size() && it.matches(*nvcc); };
      found = row.family == *family && find_first(row.nvcc, names) != nullptr ? &row : found;
    }
  }
  return found;
}

std::string standard_for(const Fact<Version>& torch) {
  std::string standard;
  if (torch) {
    for (const auto& row : framework_table("torch").extension_standards) {
      standard = torch->at_least(row.torch_from) ? row.standard : standard;
    }
  }
  return standard;
}

}  // namespace

void describe_extension(Subject& subject, const Machine& machine, const Choice& choice) {
  const auto& toolchain = machine.snapshot.toolchain;
  const auto& release = machine.build.release;
  const auto family = toolchain.host[&Compiler::family];
  subject.set("nvcc.release", release.map([](const Version& it) { return it.prefix(2); }));
  subject.set("host.name", toolchain.host.map(compiler_name));
  subject.set("host.family", family);
  subject.set("host.version", toolchain.host[&Compiler::version]);

  const auto nvcc =
      toolchain.toolkit[&Toolkit::version].then([&](const Version& it) { return it.size() > 1 ? Fact(it) : release; });
  const auto* bounds = machine.on_windows() ? nullptr : compiler_bounds(nvcc, family);
  // The table was read in 2.14 and later. Earlier releases had fewer rows, and only warn without one.
  const bool doubtful = bounds != nullptr && (*nvcc)[0] >= 12 && !choice.version().value_or({0}).at_least({2, 14});
  // Where nvcc itself is as strict, the toolchain's rules speak.
  const auto* own = bounds != nullptr ? machine.matrix.host_range(*family, release.value_or(*nvcc)) : nullptr;
  const auto& host = toolchain.host[&Compiler::version];
  const bool is_repeat = own != nullptr && own->gate_max && host && !host->at_most(*own->gate_max);
  subject.set("extension.host_newest", bounds != nullptr && !is_repeat ? OptionalVersion(bounds->newest) : std::nullopt,
              doubtful);
  subject.set("extension.host_oldest", bounds != nullptr ? OptionalVersion(bounds->oldest) : std::nullopt, doubtful);

  const auto standard = standard_for(choice.version());
  const auto* floor = find_first(machine.matrix.standards, [&](const StandardFloor& row) {
    return row.standard == standard && family.is(row.family);
  });
  subject.set("extension.standard", standard);
  subject.set("extension.host_for_standard", floor != nullptr ? OptionalVersion(floor->oldest) : std::nullopt,
              floor != nullptr && floor->doubts("oldest"));
}

}  // namespace gpu_doctor
