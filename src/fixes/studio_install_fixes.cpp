#include "fixes/studio_fixes.hpp"
#include "judge/studio_subject.hpp"

namespace gpu_doctor {
namespace {

/// The Visual Studio Installer's name for a toolset that this installation can add, or nothing.
std::string component_for(const MsvcRelease& row, const VisualStudio& studio) {
  const auto born = Version::parse(row.studio);
  const bool is_own = born && (*born)[0] == studio.version[0];
  if (born && is_own && studio.version.matches(*born)) {
    return "Microsoft.VisualStudio.Component.VC.Tools.x86.x64";
  }
  if (born && is_own && (*born)[0] == 17 && studio.version > *born) {
    return cat("Microsoft.VisualStudio.Component.VC.", row.toolset, '.', row.studio, ".x86.x64");
  }
  // Of an earlier Visual Studio, only the last toolset is on offer.
  constexpr std::pair<std::string_view, const char*> k_earlier[] = {{"14.0", "Component.VC.140"},
                                                                    {"14.16", "Component.VC.v141.x86.x64"},
                                                                    {"14.29", "ComponentGroup.VC.Tools.142.x86.x64"},
                                                                    {"14.44", "Component.VC.14.44.17.14.x86.x64"}};
  const auto* earlier = find_first(k_earlier, [&](const auto& it) { return it.first == row.toolset.text(); });
  const bool is_earlier =
      studio.version[0] > std::max<std::int64_t>(parse_integer(before(row.studio, ".")).value_or(99), 14);
  return earlier != nullptr && is_earlier ? cat("Microsoft.VisualStudio.", earlier->second) : "";
}

void add_toolset_install(Fix& fix, const MicrosoftTools& tools, const MsvcRelease& row) {
  for (const auto& studio : tools.studios) {
    if (const auto component = component_for(row, studio); !component.empty() && !tools.installer.empty()) {
      Strings argv = {tools.installer, "modify", "--installPath", studio.folder, "--add", component, "--passive"};
      if (studio.toolsets.empty()) {
        // The workload brings the Windows SDK. The Build Tools have another name for it.
        const auto* workload = contains(studio.folder, "BuildTools") ? "VCTools" : "NativeDesktop";
        extend(argv, {"--add", cat("Microsoft.VisualStudio.Workload.", workload), "--includeRecommended"});
      }
      fix.commands.push_back(command_line(argv, Shell::powershell));
      fix.needs_root = true;
      return;
    }
  }
}

}  // namespace

Candidates install_msvc_toolset(const Machine& machine) {
  const auto& tools = machine.snapshot.toolchain.microsoft;
  const auto installed = tools ? studio_compilers(machine.matrix, *tools) : std::vector<Compiler>();
  Candidates with_command;
  Candidates others;
  for (auto row = machine.matrix.msvc.rbegin(); row != machine.matrix.msvc.rend(); ++row) {
    if (find_first(installed, [&](const Compiler& it) { return it.version.is(row->version); }) != nullptr) {
      continue;
    }
    const auto option =
        row->toolset[1] == 0 ? row->platform_toolset : cat(row->platform_toolset, ",version=", row->toolset);
    Fix fix{cat(tools ? "Install" : "Use", " the MSVC ", row->toolset, " toolset (Visual Studio ", row->year, ')',
                tools ? "" : ", which installs", " beside the others: select it with cmake -T ", option,
                " or vcvarsall.bat x64 -vcvars_ver=", row->toolset)};
    if (tools && tools->studios.empty()) {
      fix.summary = cat("Install the Visual Studio ", row->year, " Build Tools with the C++ workload and the MSVC ",
                        row->toolset, " toolset, and work in their x64 developer prompt");
    } else if (tools) {
      add_toolset_install(fix, *tools, *row);
    }
    const Compiler host{.family = "msvc", .version = row->version, .missing = Absent{}};
    (fix.commands.empty() ? others : with_command).push_back({fix, [host](Case& changed) {
                                                                changed.snapshot.toolchain.host = host;
                                                              }});
  }
  extend(with_command, others);
  return with_command;
}

Candidates add_studio_integration(const Machine& machine, const Subject& /*subject*/) {
  const auto build = studio_build(machine);
  const auto& toolkit = machine.snapshot.toolchain.toolkit;
  if (!build || build->toolset == nullptr || !toolkit || !toolkit->version) {
    return {};
  }
  const auto& folder = build->toolset->customizations;
  Fix fix{
      cat("Copy the toolkit's MSBuild files into ", studio_name(machine.matrix, *build->studio), ", as administrator")};
  fix.needs_root = true;
  if (toolkit->msbuild_files) {
    fix.commands.push_back(
        cat("New-Item -ItemType Directory -Force -Path ", quote(folder, Shell::powershell), " | Out-Null"));
    fix.commands.push_back(cat("Get-ChildItem -LiteralPath ", quote(*toolkit->msbuild_files, Shell::powershell),
                               " | Copy-Item -Destination ", quote(folder, Shell::powershell)));
  } else {
    fix.summary = "Run the toolkit's installer again, choose Custom, and tick only Visual Studio Integration";
  }
  return {{fix, [folder, version = toolkit->version->prefix(2)](Case& changed) {
             for (auto& studio : changed.snapshot.toolchain.microsoft->studios) {
               for (auto& toolset : studio.toolsets) {
                 toolset.cuda_integrations.insert(toolset.cuda_integrations.end(),
                                                  toolset.customizations == folder ? 1 : 0, version);
               }
             }
           }}};
}

}  // namespace gpu_doctor
