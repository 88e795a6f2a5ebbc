#include "compat/errors.hpp"
#include "judge/subjects.hpp"

namespace gpu_doctor {
namespace {

void describe_libraries(Subject& root, const Cuda& cuda) {
  const auto compile = cuda.nvrtc[&Nvrtc::compile];
  root.set("nvrtc.library", cuda.nvrtc[&Nvrtc::library]);
  root.set("nvrtc.version", cuda.nvrtc[&Nvrtc::version]);
  root.set("nvrtc.code", compile[&Outcome::code]);
  root.set("nvrtc.error",
           compile.then([](const Outcome& it) { return it.passed() ? Absent{} : Fact(describe_outcome(it)); }));
  root.set("nvrtc.log", compile.then([](const Outcome& it) {
    return it.detail.empty() ? Absent{} : Fact(first_error_line(it.detail));
  }));
  root.set("cudart.library", cuda.cudart[&Cudart::library]);
  root.set("cudart.version", cuda.cudart[&Cudart::version]);
  root.set("cudart.code", cuda.cudart[&Cudart::code]);
}

void describe_driver_needs(Subject& root, const Machine& machine) {
  const auto& build = machine.build;
  const auto from_row = [&](auto pick) {
    return build.release.then([&](const Version& release) {
      return build.row != nullptr ? or_absent(pick(*build.row)) : machine.matrix.gap(cat("CUDA ", release));
    });
  };
  // WSL runs on the Windows driver, and reports its number.
  const bool windows = machine.on_windows() || machine.snapshot.system.wsl.is(true);
  root.set("toolkit.driver_floor", from_row([&](const Release& row) { return row.driver_floor(windows); }));
  root.set("toolkit.ptx", from_row([](const Release& row) { return row.ptx_isa; }));
  // Minor-version compatibility began with CUDA 11.
  root.set("toolkit.driver_cuda_floor",
           build.release.map([](const Version& it) { return it.prefix(it[0] >= 11 ? 1 : 2); }));
}

}  // namespace

void describe_toolkit(Subject& root, const Machine& machine) {
  const auto& toolchain = machine.snapshot.toolchain;
  const auto& toolkit = toolchain.toolkit;
  const auto nvcc = toolkit[&Toolkit::nvcc];
  root.set("toolkit", toolkit.map([](const Toolkit& /*found*/) { return true; }));
  root.set("toolkit.nvcc", nvcc.is("") ? Absent{} : nvcc);
  root.set("toolkit.kind", toolkit[&Toolkit::kind]);
  root.set("toolkit.root", toolkit[&Toolkit::root]);
  root.set("toolkit.version", machine.build.release.map([](const Version& it) { return it.prefix(2); }));
  root.set("toolkit.release", machine.build.release);
  root.set("toolkit.selected_by", toolchain.toolkit_selected_by);
  root.set("toolkit.wanted", toolchain.toolkit_wanted);
  root.set("toolkit.failure", nvcc.is("") ? Absent{} : toolkit[&Toolkit::failure]);
  const auto parts = toolkit[&Toolkit::missing_parts];
  root.set("toolkit.missing_parts", nvcc.is("") || (parts && parts->empty()) ? Absent{} : parts);
  root.set("toolkit.stale_variable", toolchain.stale_variables.empty() ? "" : toolchain.stale_variables.front());
  root.set("toolkit.installed", toolchain.installed_toolkits.then([](const std::vector<Toolkit>& all) {
    Strings names;
    for (const auto& it : all) {
      names.push_back(it.version ? cat(it.nvcc, " (", it.version->prefix(2), ')') : it.nvcc);
    }
    return names.empty() ? Absent{} : Fact<Strings>(names);
  }));
  root.set("toolkit.asked_by_version", toolchain.toolkit_selected_by == "--cuda" &&
                                           Version::find(toolchain.toolkit_wanted) &&
                                           toolchain.toolkit_wanted.find_first_of("/\\") == std::string::npos);
  Strings code;
  for (const auto& target : machine.build.code) {
    code.push_back(target.text());
  }
  root.set("build.code", Fact<Strings>(code));
  describe_driver_needs(root, machine);
  describe_libraries(root, machine.snapshot.cuda);
}

}  // namespace gpu_doctor
