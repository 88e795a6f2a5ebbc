#include "base/path.hpp"
#include "base/unicode.hpp"
#include "compat/studio_output.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"
#include "platform/windows.hpp"
#include "probes/visual_studio.hpp"

namespace gpu_doctor {
namespace {

/// It is ASCII and takes its paths from variables, because cmd reads a batch file in the console's code page. /u makes
/// `set` write UTF-16.
constexpr std::string_view k_enter_prompt =
    "@call \"%GPU_DOCTOR_VCVARSALL%\" %GPU_DOCTOR_TOOLSET%\r\n"
    "@cd /d \"%GPU_DOCTOR_FOLDER%\"\r\n"
    "@\"%GPU_DOCTOR_CMD%\" /d /u /c \"set >variables.txt\"\r\n";

VariableChanges enter_prompt(const InstalledToolset& installed, const ProbeContext& context) {
  const auto folder = TemporaryFolder::create();
  if (!folder || !write_file(join_path(folder->path(), "enter.bat"), k_enter_prompt)) {
    return {};
  }
  const auto& [studio, toolset] = installed;
  const auto cmd = join_path(system_folder(), "cmd.exe");
  VariableChanges variables = {
      {"GPU_DOCTOR_VCVARSALL", studio->vcvarsall},
      {"GPU_DOCTOR_TOOLSET",
       cat(toolset->architecture, studio->version[0] > 14 ? cat(" -vcvars_ver=", toolset->version) : "")},
      {"GPU_DOCTOR_FOLDER", folder->path()},
      {"GPU_DOCTOR_CMD", cmd},
      {"VSCMD_SKIP_SENDTELEMETRY", "1"},
      // Another prompt's would stay in force.
      {"VSINSTALLDIR", std::nullopt},
      {"VCToolsVersion", std::nullopt},
      {"INCLUDE", std::nullopt},
      {"LIB", std::nullopt}};
  variables.insert(context.variables.begin(), context.variables.end());
  run_process({{cmd, "/d", "/c", ".\\enter.bat"}, context.deadline(), variables, folder->path()});
  const auto bytes = read_file(join_path(folder->path(), "variables.txt")).value_or("");
  const auto listing = to_utf8(bytes, Encoding::utf16_little);
  VariableChanges entered;
  for (const auto line : lines(listing)) {
    entered[upper(before(line, "="))] = after(line, "=");
  }
  entered.erase("");
  return entered;
}

/// From the folder of a cl.exe that does not run outside its prompt.
std::optional<Version> toolset_in_path(const std::string& path) {
  const auto folded = replace_all(lower(path), "/", "\\");
  const auto side_by_side = Version::parse(before(after(folded, R"(\vc\tools\msvc\)"), "\\"));
  return side_by_side ? side_by_side : Version::parse(before(after(folded, "visual studio "), R"(\vc\bin\)"));
}

}  // namespace

Variables studio_variables(const ProbeContext& context) {
  Strings names = {"VSINSTALLDIR",    "VCToolsVersion",          "CudaToolkitDir",          "DISTUTILS_USE_SDK",
                   "CMAKE_GENERATOR", "CMAKE_GENERATOR_TOOLSET", "CMAKE_GENERATOR_INSTANCE"};
  const auto add_toolkits = [&](const auto& variables) {
    for (const auto& entry : variables) {
      const auto name = upper(entry.first);
      if (name.starts_with("CUDA_PATH_V") && Version::parse(replace_all(after(name, "_V"), "_", "."))) {
        add_once(names, name);
      }
    }
  };
  add_toolkits(all_variables());
  add_toolkits(context.variables);
  Variables variables;
  for (const auto& name : names) {
    if (const auto value = context.variable(name); !value.empty()) {
      variables[name] = value;
    }
  }
  return variables;
}

Strings windows_toolkit_folders(const ProbeContext& context, const Strings& environments) {
  Strings roots;
  for (const auto& [name, value] : studio_variables(context)) {
    roots.insert(roots.end(), name.starts_with("CUDA_PATH_V") ? 1 : 0, value);
  }
  // A shell that is older than the installation has none of its variables.
  for (const auto& [name, value] : read_registry(R"(SYSTEM\CurrentControlSet\Control\Session Manager\Environment)")) {
    roots.insert(roots.end(), upper(name).starts_with("CUDA_PATH") ? 1 : 0, value.text());
  }
  const auto add_under = [&](const std::string& folder, const char* pattern) {
    extend(roots, folder.empty() ? Strings() : glob(join_path(folder, pattern)));
  };
  add_under(context.variable("ProgramFiles"), "NVIDIA GPU Computing Toolkit/CUDA/v*");
  add_under(context.variable("APPDATA"), "Python/Python*/site-packages/nvidia/cu*");
  auto prefixes = environments;
  prefixes.push_back(parent_path(find_program("python", context.variables).value_or("")));
  for (const auto& prefix : prefixes) {
    add_under(prefix, "Library");
    add_under(prefix, "Lib/site-packages/nvidia/cu*");
  }
  std::erase(roots, "");
  for (auto& root : roots) {
    root = join_path(root, "bin");
  }
  return roots;
}

Fact<std::string> find_msbuild_files(const std::string& toolkit_root) {
  const auto folder = join_path(toolkit_root, "extras/visual_studio_integration/MSBuildExtensions");
  return glob(join_path(folder, "CUDA *.props")).empty() ? Absent{} : Fact(folder);
}

std::optional<Compiler> identify_msvc(const ProbeContext& context, const Matrix& matrix, const std::string& path) {
  if (lower(file_name(path)) != "cl.exe") {
    return std::nullopt;
  }
  const auto banner = context.run_tool({path}, {{"CL", std::nullopt}, {"_CL_", std::nullopt}});
  const auto toolset = toolset_in_path(path);
  auto compiler = toolset_compiler(matrix, {.version = toolset.value_or(Version()), .compiler = path});
  if (const auto version = read_msvc_banner(banner.output)) {
    compiler.version = version->prefix(2);
  } else if (!toolset) {
    compiler.version =
        Unknown{cat(path, banner.succeeded() ? " does not say which compiler it is" : cat(' ', banner.ending()))};
  }
  return compiler;
}

VariableChanges developer_variables(const Case& subject, const ProbeContext& context) {
  const auto& toolchain = subject.snapshot.toolchain;
  const auto& by = toolchain.host_selected_by;
  const auto installed =
      toolchain.microsoft ? find_toolset(*toolchain.microsoft, toolchain.host->path) : InstalledToolset();
  // What the user's own shell selects is tried in that shell, as it is.
  const bool in_own_shell = by == "PATH" || by == "CUDAHOSTCXX" || by == "the toolkit" ||
                            contains(lower(by), "ccbin") || by.starts_with("NVCC_");
  if (installed.toolset == nullptr || in_own_shell) {
    return {};
  }
  auto variables = enter_prompt(installed, context);
  // nvcc refuses a -ccbin that is not also the first cl.exe on PATH.
  variables["PATH"] = cat(parent_path(toolchain.host->path), ';', get_variable("PATH", variables).value_or(""));
  return variables;
}

}  // namespace gpu_doctor
