#include "probes/visual_studio.hpp"

#include "base/path.hpp"
#include "base/unicode.hpp"
#include "compat/studio_output.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"
#include "platform/windows.hpp"

namespace gpu_doctor {
namespace {

constexpr int k_last_registered_studio = 14;

std::string text_in(const std::string& folder, std::string_view name) {
  return decode_file(read_file(join_path(folder, name)).value_or(""));
}

/// A path under the folder that a variable names, or nothing without the variable.
std::string under(const ProbeContext& context, const std::string& variable, std::string_view path) {
  const auto folder = context.variable(variable);
  return folder.empty() ? "" : join_path(folder, path);
}

/// 2017 and later. The installer's own records stand in for a vswhere that is missing or fails.
std::vector<VisualStudio> list_instances(const ProbeContext& context, const std::string& installer_folder) {
  const auto vswhere = context.run_tool({join_path(installer_folder, "vswhere.exe"), "-all", "-prerelease", "-products",
                                         "*", "-format", "json", "-utf8"});
  auto studios = read_studio_instances(vswhere.output);
  const auto records = under(context, "ProgramData", "Microsoft/VisualStudio/Packages/_Instances/*");
  for (const auto& folder : studios.empty() ? glob(records) : Strings()) {
    extend(studios, read_studio_instances(text_in(folder, "state.json")));
  }
  return studios;
}

/// Up to 2015, and 2017 as well. A compiler that came without its Visual Studio is listed only under VC7.
std::vector<VisualStudio> list_registered() {
  std::vector<VisualStudio> studios;
  for (const bool compiler_only : {false, true}) {
    const auto key = cat(R"(SOFTWARE\Microsoft\VisualStudio\SxS\)", compiler_only ? "VC7" : "VS7");
    for (const auto& [name, value] : read_registry(key, RegistryView::wow32)) {
      if (const auto version = Version::parse(name); version && !value.text().empty()) {
        studios.push_back({.folder = compiler_only ? parent_path(value.text()) : value.text(),
                           .version = *version,
                           .compiler_only = compiler_only});
      }
    }
  }
  return studios;
}

/// One that was copied rather than installed is known only by its prompt.
std::vector<VisualStudio> list_entered(const ProbeContext& context) {
  const auto version = Version::parse(context.variable("VisualStudioVersion"));
  const auto folder = context.variable("VSINSTALLDIR");
  return version && !folder.empty() ? std::vector<VisualStudio>{{folder, *version}} : std::vector<VisualStudio>();
}

/// `places` pairs a folder under `bin` with vcvarsall's name for it, the best first.
std::optional<MsvcToolset> find_compiler(const Version& version, const std::string& bin,
                                         std::initializer_list<std::pair<const char*, const char*>> places) {
  for (const auto& [folder, architecture] : places) {
    if (const auto path = join_path(bin, cat(folder, "/cl.exe")); is_file(path)) {
      return MsvcToolset{.version = version, .compiler = path, .architecture = architecture};
    }
  }
  return std::nullopt;
}

void add_integrations(MsvcToolset& toolset, const std::string& folder) {
  for (const auto& file : glob(join_path(folder, "CUDA *.props"))) {
    if (const auto version = Version::parse(before(after(file_name(file), "CUDA "), ".props"))) {
      add_once(toolset.cuda_integrations, *version);
    }
  }
}

void find_old_toolset(VisualStudio& studio, const ProbeContext& context) {
  studio.vcvarsall = join_path(studio.folder, "VC/vcvarsall.bat");
  auto toolset = find_compiler(studio.version.prefix(2), join_path(studio.folder, "VC/bin"),
                               {{"amd64", "amd64"}, {"x86_amd64", "x86_amd64"}, {"", "x86"}});
  if (toolset) {
    const auto own = studio.version[0] > 10 ? cat('V', studio.version[0], "0/") : "";
    toolset->compiler = absolute_path(toolset->compiler);
    toolset->is_default = true;
    toolset->customizations =
        under(context, "ProgramFiles(x86)", cat("MSBuild/Microsoft.Cpp/v4.0/", own, "BuildCustomizations"));
    add_integrations(*toolset, toolset->customizations);
    studio.toolsets.push_back(*toolset);
  }
}

/// An older toolset has a folder of its own in a later Visual Studio: v160 for the v142 of 2019.
void find_customizations(MsvcToolset& toolset, const VisualStudio& studio, const Matrix& matrix) {
  const auto targets = [&](int major) {
    return join_path(studio.folder,
                     studio.version[0] == 15 ? "Common7/IDE/VC/VCTargets" : cat("MSBuild/Microsoft/VC/v", major, '0'));
  };
  const auto* row = matrix.msvc_release(*toolset_compiler(matrix, toolset).version);
  const auto older =
      targets(static_cast<int>(parse_integer(before(row != nullptr ? row->studio : "", ".")).value_or(0)));
  const auto own = targets(studio.version[0]);
  toolset.customizations = join_path(is_folder(older) ? older : own, "BuildCustomizations");
  add_integrations(toolset, toolset.customizations);
  add_integrations(toolset, join_path(own, "BuildCustomizations"));
}

void find_toolsets(VisualStudio& studio, const Matrix& matrix) {
  const auto build = join_path(studio.folder, "VC/Auxiliary/Build");
  studio.vcvarsall = join_path(build, "vcvarsall.bat");
  for (const auto& folder : glob(join_path(studio.folder, "VC/Tools/MSVC/*"))) {
    const auto version = Version::parse(file_name(folder));
    const auto bin = join_path(folder, "bin");
    auto toolset = version && cpu_name() == "aarch64" ? find_compiler(*version, bin, {{"Hostarm64/arm64", "arm64"}})
                                                      : std::nullopt;
    if (version && !toolset) {
      toolset = find_compiler(*version, bin, {{"Hostx64/x64", "x64"}, {"Hostx86/x64", "x86_amd64"}});
    }
    if (toolset) {
      toolset->stl_oldest_cuda = or_absent(read_stl_gate(text_in(folder, "include/yvals_core.h")));
      find_customizations(*toolset, studio, matrix);
      studio.toolsets.push_back(*toolset);
    }
  }
  std::sort(studio.toolsets.begin(), studio.toolsets.end(),
            [](const MsvcToolset& left, const MsvcToolset& right) { return left.version > right.version; });
  // The file for the Visual Studio's own platform toolset wins, and installing an older toolset can lower it.
  const auto* row = studio_row(matrix, studio.version);
  for (const auto& part : {row != nullptr ? cat(row->platform_toolset, '.') : "", std::string()}) {
    const auto named = Version::find(text_in(build, cat("Microsoft.VCToolsVersion.", part, "default.txt")));
    if (auto* found = find_first(studio.toolsets, [&](const MsvcToolset& it) { return it.version == named; })) {
      found->is_default = true;
      break;
    }
  }
}

}  // namespace

void probe_microsoft_tools(Toolchain& toolchain, const ProbeContext& context, const Matrix& matrix) {
  if (toolchain.microsoft) {
    return;
  }
  MicrosoftTools tools{.configured = Absent{}};
  const auto installer_folder = under(context, "ProgramFiles(x86)", "Microsoft Visual Studio/Installer");
  for (const auto& list : {list_instances(context, installer_folder), list_registered(), list_entered(context)}) {
    for (auto studio : list) {
      studio.folder = absolute_path(studio.folder);
      const auto is_it = [&](const VisualStudio& it) { return same_windows_path(it.folder, studio.folder); };
      if (!is_folder(studio.folder) || find_first(tools.studios, is_it) != nullptr) {
        continue;
      }
      if (studio.version[0] <= k_last_registered_studio) {
        find_old_toolset(studio, context);
      } else {
        find_toolsets(studio, matrix);
      }
      tools.studios.push_back(std::move(studio));
    }
  }
  std::stable_sort(tools.studios.begin(), tools.studios.end(),
                   [](const VisualStudio& left, const VisualStudio& right) { return left.version > right.version; });
  if (const auto setup = join_path(installer_folder, "setup.exe"); is_file(setup)) {
    tools.installer = setup;
  }
  tools.cmake_generators = read_studio_generators(context.run_tool({"cmake", "--help"}).output);
  if (toolchain.cache) {
    tools.configured = read_cmake_generator(cat('\n', text_in(toolchain.cache->folder, "CMakeCache.txt")));
  }
  toolchain.microsoft = std::move(tools);
}

}  // namespace gpu_doctor
