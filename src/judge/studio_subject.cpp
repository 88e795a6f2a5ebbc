#include "judge/studio_subject.hpp"

#include "base/path.hpp"

namespace gpu_doctor {
namespace {

/// From 2017 on the folder names the target. Before, the 32-bit compiler lies in bin itself or in amd64_x86.
bool targets_32_bits(const std::string& compiler) {
  const auto folder = lower(file_name(parent_path(compiler)));
  return folder == "x86" || folder == "amd64_x86" ||
         (folder == "bin" && lower(file_name(parent_path(parent_path(compiler)))) == "vc");
}

void describe_installed(Subject& subject, const Machine& machine) {
  const auto& toolchain = machine.snapshot.toolchain;
  Strings with_compiler;
  Strings without_compiler;
  for (const auto& studio : toolchain.microsoft ? toolchain.microsoft->studios : std::vector<VisualStudio>()) {
    add_once(studio.toolsets.empty() ? without_compiler : with_compiler, studio_name(machine.matrix, studio));
  }
  subject.set("studio.installed", join(with_compiler, ", "));
  subject.set("studio.without_compiler", join(without_compiler, ", "));
  subject.set("host.is_32_bit", toolchain.host[&Compiler::family].is("msvc") && targets_32_bits(toolchain.host->path));
}

void describe_msbuild(Subject& subject, const Machine& machine) {
  const auto& toolchain = machine.snapshot.toolchain;
  const auto build = studio_build(machine);
  const auto version = toolchain.toolkit[&Toolkit::version];
  const bool judged = build && build->toolset != nullptr && version;
  // With a folder, CMake reads the MSBuild files from the toolkit itself.
  const bool by_folder = judged && has_separator(build->cuda);
  const auto& system = machine.snapshot.system;
  subject.set("msbuild.studio", judged ? studio_name(machine.matrix, *build->studio) : "");
  subject.set("msbuild.folder", judged ? build->toolset->customizations : "");
  subject.set("msbuild.integrated_toolkits", judged ? join(build->toolset->cuda_integrations, ", ") : "");
  subject.set("msbuild.integrated", !judged     ? Fact<bool>(Absent{})
                                    : by_folder ? !toolchain.toolkit->msbuild_files.is_absent()
                                                : has(build->toolset->cuda_integrations, version->prefix(2)));
  const bool finds_toolkit = !judged || by_folder || system.variable(toolkit_variable(*version)) ||
                             system.variable("CUDA_PATH") || system.variable("CudaToolkitDir");
  subject.set("msbuild.unset_variable", finds_toolkit ? "" : toolkit_variable(*version));
}

}  // namespace

InstalledToolset host_toolset(const Machine& machine) {
  const auto& toolchain = machine.snapshot.toolchain;
  return toolchain.microsoft && toolchain.host ? find_toolset(*toolchain.microsoft, toolchain.host->path)
                                               : InstalledToolset();
}

std::optional<StudioBuild> studio_build(const Machine& machine) {
  const auto& tools = machine.snapshot.toolchain.microsoft;
  auto build = tools ? choose_studio_build(machine.matrix, *tools, machine.snapshot.system.variables.value_or({}),
                                           machine.request)
                     : std::nullopt;
  if (const auto host = host_toolset(machine);
      build && machine.snapshot.toolchain.host && host.toolset != build->toolset) {
    static_cast<InstalledToolset&>(*build) = host;
  }
  return build;
}

void describe_studio(Subject& subject, const Machine& machine) {
  describe_installed(subject, machine);
  describe_msbuild(subject, machine);
}

}  // namespace gpu_doctor
