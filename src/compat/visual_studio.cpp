#include "compat/visual_studio.hpp"

namespace gpu_doctor {
namespace {

constexpr std::string_view k_generator_start = "Visual Studio ";

std::string value_of(const Variables& variables, const std::string& name) {
  const auto found = variables.find(name);
  return found == variables.end() ? "" : found->second;
}

/// With one last backslash, so that a folder is a prefix of exactly what it holds.
std::string folded(std::string_view path) {
  return cat(join(split(lower(path), "/\\"), "\\"), '\\');
}

const MsvcRelease* toolset_row(const Matrix& matrix, const Version& toolset) {
  return find_first(matrix.msvc, [&](const MsvcRelease& row) { return row.toolset.matches(toolset); });
}

const MsvcToolset* default_toolset(const VisualStudio& studio) {
  const auto* marked = find_first(studio.toolsets, [](const MsvcToolset& it) { return it.is_default; });
  return marked != nullptr || studio.toolsets.empty() ? marked : &studio.toolsets.front();
}

/// The one in `folder` if that fits, else the newest that does. One without a compiler never does.
template <class Fits>
const VisualStudio* pick_studio(const MicrosoftTools& tools, const std::string& folder, Fits fits) {
  const auto usable = [&](const VisualStudio& it) { return !it.toolsets.empty() && fits(it); };
  const auto* named = find_first(
      tools.studios, [&](const VisualStudio& it) { return usable(it) && same_windows_path(it.folder, folder); });
  return named != nullptr ? named : find_first(tools.studios, usable);
}

/// A Visual Studio builds with its own toolsets, and with those of the versions up to 2015 wherever they are.
void pick_toolset(StudioBuild& build, const Matrix& matrix, const MicrosoftTools& tools, const std::string& platform,
                  const std::string& version) {
  std::vector<const MsvcToolset*> offered = {default_toolset(*build.studio)};
  for (const auto& studio : tools.studios) {
    for (const auto& toolset : studio.toolsets) {
      offered.insert(offered.end(), &studio == build.studio || studio.version[0] <= 14 ? 1 : 0, &toolset);
    }
  }
  // Another name than v143 and its like, such as ClangCL, leaves nvcc with the default.
  const bool names_msvc = platform.size() > 1 && platform[0] == 'v' && is_digit(platform[1]);
  const auto number = Version::parse(version);
  const auto* found = find_first(offered, [&](const MsvcToolset* it) {
    return (!names_msvc || platform_toolset(matrix, it->version) == before(platform, "_")) &&
           (!number || it->version.matches(*number));
  });
  build.toolset = found != nullptr ? *found : nullptr;
  build.wanted = found != nullptr ? "" : cat("the toolset ", number ? version : platform);
}

/// One field of a -T such as "v143,host=x64,version=14.39".
std::string toolset_field(std::string_view option, std::string_view key) {
  return std::string(before(after(cat(',', option), cat(',', key, '=')), ","));
}

CmakeGenerator cmake_settings(const MicrosoftTools& tools, const Variables& variables) {
  if (tools.configured) {
    return *tools.configured;
  }
  // CMake reads the other two only along with the first.
  const auto name = value_of(variables, "CMAKE_GENERATOR");
  return name.empty() ? CmakeGenerator()
                      : CmakeGenerator{name, value_of(variables, "CMAKE_GENERATOR_TOOLSET"),
                                       value_of(variables, "CMAKE_GENERATOR_INSTANCE")};
}

std::optional<StudioBuild> cmake_build(const Matrix& matrix, const MicrosoftTools& tools, const Variables& variables) {
  const auto settings = cmake_settings(tools, variables);
  const auto major = parse_integer(before(after(settings.name, k_generator_start), " "));
  const auto folder =
      settings.instance.empty() ? value_of(variables, "VSINSTALLDIR") : std::string(before(settings.instance, ","));
  // Unless told otherwise, CMake takes the newest version that it knows, even inside another one's prompt.
  const auto* newest = pick_studio(tools, "", [&](const VisualStudio& it) {
    return !it.compiler_only && !cmake_generator(matrix, tools, it).empty();
  });
  if (!major && (!settings.name.empty() || newest == nullptr)) {
    return std::nullopt;
  }
  StudioBuild build;
  build.cuda = toolset_field(settings.toolset, "cuda");
  build.selected_by = tools.configured            ? "the CMake cache"
                      : !settings.toolset.empty() ? "CMAKE_GENERATOR_TOOLSET"
                      : major                     ? "CMAKE_GENERATOR"
                                                  : "CMake's default generator";
  build.studio = pick_studio(
      tools, folder, [&](const VisualStudio& it) { return it.version[0] == (major ? *major : newest->version[0]); });
  if (build.studio == nullptr) {
    build.wanted = cat("the C++ compiler of ", settings.name);
    return build;
  }
  pick_toolset(build, matrix, tools, std::string(before(settings.toolset, ",")),
               toolset_field(settings.toolset, "version"));
  return build;
}

StudioBuild msbuild_build(const Matrix& matrix, const MicrosoftTools& tools, const Variables& variables) {
  StudioBuild build;
  const auto folder = value_of(variables, "VSINSTALLDIR");
  build.studio = pick_studio(tools, folder, [](const VisualStudio& /*any*/) { return true; });
  if (build.studio == nullptr) {
    build.wanted = "Visual Studio's C++ compiler";
    build.selected_by = "MSBuild";
    return build;
  }
  const auto version = value_of(variables, "VCToolsVersion");
  build.selected_by = !version.empty()                                  ? "VCToolsVersion"
                      : same_windows_path(build.studio->folder, folder) ? "VSINSTALLDIR"
                                                                        : "the newest Visual Studio's MSBuild";
  pick_toolset(build, matrix, tools, "", version);
  return build;
}

}  // namespace

std::optional<StudioBuild> choose_studio_build(const Matrix& matrix, const MicrosoftTools& tools,
                                               const Variables& variables, const Request& request) {
  if (request.build_system == "msbuild") {
    return msbuild_build(matrix, tools, variables);
  }
  return request.uses_cmake() ? cmake_build(matrix, tools, variables) : std::nullopt;
}

std::optional<StudioCompiler> choose_studio_compiler(const Matrix& matrix, const MicrosoftTools& tools,
                                                     const Variables& variables, const Request& request) {
  if (const auto build = choose_studio_build(matrix, tools, variables, request)) {
    return StudioCompiler{build->toolset != nullptr ? build->toolset->compiler : build->wanted, build->selected_by};
  }
  // Outside a developer prompt, torch has setuptools enter the newest Visual Studio's.
  const auto* newest = pick_studio(tools, "", [](const VisualStudio& /*any*/) { return true; });
  if (request.build_system == "torch" && value_of(variables, "VSINSTALLDIR").empty() && newest != nullptr) {
    return StudioCompiler{default_toolset(*newest)->compiler, "setuptools"};
  }
  return std::nullopt;
}

void choose_recorded_compiler(const Matrix& matrix, Snapshot& snapshot, const Request& request) {
  auto& toolchain = snapshot.toolchain;
  if (!toolchain.microsoft || !toolchain.host || !request.host_compiler.empty() ||
      request.build_system == snapshot.request.build_system) {
    return;
  }
  const auto& tools = *toolchain.microsoft;
  if (const auto chosen = choose_studio_compiler(matrix, tools, snapshot.system.variables.value_or({}), request)) {
    const auto* toolset = find_toolset(tools, chosen->path).toolset;
    toolchain.host = toolset != nullptr ? toolset_compiler(matrix, *toolset)
                                        : Compiler{chosen->path, Absent{}, Absent{}, {}, {}, "program"};
    toolchain.host_selected_by = chosen->selected_by;
  }
}

InstalledToolset find_toolset(const MicrosoftTools& tools, std::string_view compiler) {
  for (const auto& studio : tools.studios) {
    for (const auto& toolset : studio.toolsets) {
      const auto own = folded(toolset.compiler);
      const auto bin = own.rfind("\\bin\\");
      if (bin != std::string::npos && folded(compiler).starts_with(own.substr(0, bin + 5))) {
        return {&studio, &toolset};
      }
    }
  }
  return {};
}

Compiler toolset_compiler(const Matrix& matrix, const MsvcToolset& toolset) {
  const auto* row = toolset_row(matrix, toolset.version);
  return {.path = toolset.compiler,
          .family = "msvc",
          .version = row != nullptr ? row->version : Version{toolset.version[0] + 5, toolset.version[1]},
          .libstdcxx = Absent{},
          .glibc = Absent{},
          .missing = Absent{}};
}

std::vector<Compiler> studio_compilers(const Matrix& matrix, const MicrosoftTools& tools) {
  std::vector<Compiler> compilers;
  for (const auto& studio : tools.studios) {
    for (const auto& toolset : studio.toolsets) {
      compilers.push_back(toolset_compiler(matrix, toolset));
    }
  }
  return compilers;
}

std::string platform_toolset(const Matrix& matrix, const Version& toolset) {
  const auto* row = toolset_row(matrix, toolset);
  return row != nullptr ? row->platform_toolset : cat('v', toolset[0], toolset[1] / 10);
}

const MsvcRelease* studio_row(const Matrix& matrix, const Version& studio) {
  return find_first(matrix.msvc, [&](const MsvcRelease& row) { return row.studio.starts_with(cat(studio[0], '.')); });
}

std::string studio_name(const Matrix& matrix, const VisualStudio& studio) {
  const auto* row = studio_row(matrix, studio.version);
  return cat(k_generator_start, row != nullptr ? row->year : cat(studio.version[0]));
}

std::string cmake_generator(const Matrix& matrix, const MicrosoftTools& tools, const VisualStudio& studio) {
  if (tools.cmake_generators.empty()) {
    const auto* row = studio_row(matrix, studio.version);
    return row != nullptr ? row->generator : "";
  }
  const auto* known = find_first(tools.cmake_generators, [&](const std::string& it) {
    return it.starts_with(cat(k_generator_start, studio.version[0], ' '));
  });
  return known != nullptr ? *known : "";
}

std::string toolkit_variable(const Version& cuda) {
  return cat("CUDA_PATH_V", cuda[0], '_', cuda[1]);
}

bool same_windows_path(std::string_view left, std::string_view right) {
  return folded(left) == folded(right);
}

}  // namespace gpu_doctor
