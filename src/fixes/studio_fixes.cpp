#include "fixes/studio_fixes.hpp"

#include "base/path.hpp"
#include "fixes/commands.hpp"
#include "judge/studio_subject.hpp"

namespace gpu_doctor {
namespace {

/// Runs vcvarsall.bat and takes over what it sets, since a batch file cannot change PowerShell's variables.
void add_prompt(Fix& fix, const Machine& machine, const InstalledToolset& installed) {
  const auto& [studio, toolset] = installed;
  const auto& system = machine.snapshot.system;
  const bool side_by_side = studio->version[0] > 14;
  for (const auto* name : {"VSINSTALLDIR", "VCToolsVersion"}) {
    if (system.variable(name)) {
      add_variable(fix, machine, name, std::nullopt);
    }
  }
  // cmd would read more than a path in these.
  const auto arguments =
      cat(toolset->architecture, side_by_side ? cat(" -vcvars_ver=", toolset->version.prefix(2)) : "");
  if (studio->vcvarsall.find_first_of("\"%\r\n") == std::string::npos &&
      quote(toolset->architecture) == toolset->architecture) {
    fix.commands.push_back(cat(
        command_line({"cmd", "/c", cat('"', studio->vcvarsall, "\" ", arguments, " >nul && set")}, Shell::powershell),
        " | ForEach-Object { $name, $value = $_ -split '=', 2; [Environment]::SetEnvironmentVariable($name, "
        "$value) }"));
  } else {
    fix.summary += cat(": run ", studio->vcvarsall, ' ', arguments);
  }
  const auto path = system.variable("PATH").value_or("");
  fix.env["PATH"] = cat(parent_path(toolset->compiler), path.empty() ? "" : ";", path);
  fix.env["VSINSTALLDIR"] = cat(studio->folder, '\\');
  if (side_by_side) {
    fix.env["VCToolsVersion"] = toolset->version.text();
  }
}

/// These would beat the prompt's PATH.
void drop_other_selections(Fix& fix, const Machine& machine) {
  const auto& system = machine.snapshot.system;
  const auto& arguments = machine.build.arguments;
  for (const auto* name : {"NVCC_CCBIN", "CUDAHOSTCXX"}) {
    if (system.variable(name)) {
      add_variable(fix, machine, name, std::nullopt);
    }
  }
  for (const auto& [name, words] :
       {std::pair("NVCC_PREPEND_FLAGS", arguments.prepended), {"NVCC_APPEND_FLAGS", arguments.appended}}) {
    if (const auto kept = without_option(words, NvccOption::host_compiler); kept != words) {
      add_variable(fix, machine, name, kept.empty() ? std::nullopt : std::optional(join(kept, " ")));
    }
  }
  if (!read_nvcc_flags(arguments.given).host_compiler.empty()) {
    fix.summary += ", and drop -ccbin from the flags";
  }
}

/// An old toolset that has no generator of its own is reached through a later Visual Studio's.
const VisualStudio* generating_studio(const Machine& machine, const VisualStudio& owner) {
  const auto& tools = *machine.snapshot.toolchain.microsoft;
  const auto generates = [&](const VisualStudio& it) {
    return !it.compiler_only && !it.toolsets.empty() && !cmake_generator(machine.matrix, tools, it).empty();
  };
  return generates(owner) ? &owner : owner.version[0] <= 14 ? find_first(tools.studios, generates) : nullptr;
}

/// CMake takes the newest integrated toolkit unless -T names one.
std::string cuda_field(const MsvcToolset& toolset, const Toolkit& toolkit) {
  const auto version = toolkit.version.value_or({}).prefix(2);
  const auto& integrated = toolset.cuda_integrations;
  if (!has(integrated, version)) {
    return toolkit.msbuild_files ? cat(",cuda=", toolkit.root) : "";
  }
  return integrated.size() > 1 ? cat(",cuda=", version) : "";
}

/// A configured folder keeps its generator and toolset for good, so the command starts another one.
void add_configure(Fix& fix, const Machine& machine, const Strings& options, std::string_view suffix) {
  const auto& cache = machine.snapshot.toolchain.cache;
  Strings argv = {"cmake", "-S", cache && !cache->source_folder.empty() ? cache->source_folder : ".", "-B",
                  cat(cache ? cache->folder : "build", '-', suffix)};
  extend(argv, options);
  fix.commands.push_back(command_line(argv, Shell::powershell));
  fix.summary += ", in a new build folder";
}

bool add_generator(Fix& fix, const Machine& machine, const InstalledToolset& installed, const Toolkit& toolkit) {
  const auto& tools = *machine.snapshot.toolchain.microsoft;
  const auto& toolset = *installed.toolset;
  const auto* studio = generating_studio(machine, *installed.studio);
  if (studio == nullptr) {
    return false;
  }
  const auto platform = platform_toolset(machine.matrix, toolset.version);
  // CMake may refuse a version for the only toolset of an older platform, which needs none.
  const bool has_siblings =
      std::count_if(installed.studio->toolsets.begin(), installed.studio->toolsets.end(), [&](const MsvcToolset& it) {
        return platform_toolset(machine.matrix, it.version) == platform;
      }) > 1;
  const auto option =
      cat(platform, has_siblings ? cat(",version=", toolset.version.prefix(2)) : "", cuda_field(toolset, toolkit));
  const auto generator = cmake_generator(machine.matrix, tools, *studio);
  const auto* processor = toolset.architecture == "arm64" ? "ARM64" : "x64";
  // The variables reach a CMake that another tool runs, such as pip.
  add_variable(fix, machine, "CMAKE_GENERATOR", generator);
  add_variable(fix, machine, "CMAKE_GENERATOR_PLATFORM", processor);
  add_variable(fix, machine, "CMAKE_GENERATOR_TOOLSET", option);
  if (std::count_if(tools.studios.begin(), tools.studios.end(),
                    [&](const VisualStudio& it) { return it.version[0] == studio->version[0]; }) > 1) {
    add_variable(fix, machine, "CMAKE_GENERATOR_INSTANCE", studio->folder);
  } else if (machine.snapshot.system.variable("CMAKE_GENERATOR_INSTANCE")) {
    add_variable(fix, machine, "CMAKE_GENERATOR_INSTANCE", std::nullopt);
  }
  add_configure(fix, machine, {"-G", generator, "-A", processor, "-T", option}, platform);
  fix.trial = machine.request;
  fix.trial->build_system = "cmake";
  fix.trial->build_dir = fix.trial->host_compiler = "";
  fix.trial->cuda = toolkit.nvcc;
  return true;
}

void add_ninja(Fix& fix, const Machine& machine, const InstalledToolset& installed) {
  add_prompt(fix, machine, installed);
  drop_other_selections(fix, machine);
  add_variable(fix, machine, "CMAKE_GENERATOR", "Ninja");
  for (const auto* name : {"CMAKE_GENERATOR_PLATFORM", "CMAKE_GENERATOR_TOOLSET", "CMAKE_GENERATOR_INSTANCE"}) {
    if (machine.snapshot.system.variable(name)) {
      add_variable(fix, machine, name, std::nullopt);
    }
  }
  add_configure(fix, machine, {"-G", "Ninja"}, "ninja");
}

Fix selection_fix(const Machine& machine, const InstalledToolset& installed) {
  const auto& toolset = *installed.toolset;
  const auto& toolchain = machine.snapshot.toolchain;
  const auto platform = platform_toolset(machine.matrix, toolset.version);
  Fix fix{cat("Use the installed toolset ", toolset.version.prefix(2), " (", platform, ") of ",
              studio_name(machine.matrix, *installed.studio))};
  const bool generated = machine.request.uses_cmake() && studio_build(machine);
  if (generated && add_generator(fix, machine, installed, toolchain.toolkit.value_or({}))) {
    return fix;
  }
  fix.trial = machine.request;
  fix.trial->host_compiler = toolset.compiler;
  if (generated) {
    add_ninja(fix, machine, installed);
    fix.trial.reset();
    return fix;
  }
  fix.summary += ", through its developer prompt";
  add_prompt(fix, machine, installed);
  drop_other_selections(fix, machine);
  if (machine.request.build_system == "msbuild") {
    Strings argv = {"msbuild", cat("/p:PlatformToolset=", platform)};
    argv.insert(argv.end(), installed.studio->version[0] > 14 ? 1 : 0, cat("/p:VCToolsVersion=", toolset.version));
    fix.commands.push_back(command_line(argv, Shell::powershell));
  } else if (machine.request.build_system == "torch") {
    add_variable(fix, machine, "DISTUTILS_USE_SDK", "1");
  } else if (toolchain.cache) {
    const auto generator = toolchain.microsoft->configured[&CmakeGenerator::name].value_or("");
    add_configure(fix, machine, {"-G", generator.empty() ? "Ninja" : generator}, platform);
  }
  return fix;
}

}  // namespace

void leave_studio_folder(Case& changed) {
  auto& toolchain = changed.snapshot.toolchain;
  if (toolchain.microsoft) {
    toolchain.microsoft->configured = Absent{};
  }
}

Candidates select_msvc_toolset(const Machine& machine) {
  const auto& toolchain = machine.snapshot.toolchain;
  std::vector<InstalledToolset> toolsets;
  for (std::size_t i = 0; toolchain.microsoft && i < toolchain.microsoft->studios.size(); ++i) {
    const auto& studio = toolchain.microsoft->studios[i];
    for (const auto& toolset : studio.toolsets) {
      toolsets.push_back({&studio, &toolset});
    }
  }
  std::stable_sort(toolsets.begin(), toolsets.end(),
                   [](const auto& left, const auto& right) { return left.toolset->version > right.toolset->version; });
  Candidates candidates;
  for (const auto& installed : toolsets) {
    if (!same_windows_path(toolchain.host[&Compiler::path].value_or(""), installed.toolset->compiler)) {
      candidates.push_back({selection_fix(machine, installed),
                            [host = toolset_compiler(machine.matrix, *installed.toolset)](Case& changed) {
                              changed.snapshot.toolchain.host = host;
                              leave_studio_folder(changed);
                            }});
    }
  }
  return candidates;
}

Candidates avoid_studio_integration(const Machine& machine, const Subject& /*subject*/) {
  const auto build = studio_build(machine);
  const auto& toolkit = machine.snapshot.toolchain.toolkit;
  if (!build || build->toolset == nullptr || !toolkit || !machine.request.uses_cmake()) {
    return {};
  }
  Candidates candidates;
  if (Fix fix{"Have CMake read the MSBuild files from the toolkit"};
      toolkit->msbuild_files && add_generator(fix, machine, *build, *toolkit)) {
    // The trial compile does not go through MSBuild, so it would prove nothing.
    fix.trial.reset();
    candidates.push_back({fix, leave_studio_folder});
  }
  Fix fix{"Use the Ninja generator, which needs no integration"};
  add_ninja(fix, machine, *build);
  candidates.push_back({fix, leave_studio_folder});
  return candidates;
}

bool add_studio_toolkit(Fix& fix, const Machine& machine, const Toolkit& toolkit) {
  const auto build = studio_build(machine);
  if (!build || !toolkit.version) {
    return false;
  }
  if (const auto name = toolkit_variable(*toolkit.version); !machine.snapshot.system.variable(name).is(toolkit.root)) {
    add_variable(fix, machine, name, toolkit.root);
  }
  if (!machine.request.uses_cmake()) {
    fix.summary += cat(", and tick CUDA ", toolkit.version->prefix(2), " in the project's Build Customizations");
  } else if (build->toolset != nullptr) {
    add_generator(fix, machine, *build, toolkit);
  }
  return true;
}

}  // namespace gpu_doctor
