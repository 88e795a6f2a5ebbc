#pragma once

#include "compat/matrix.hpp"
#include "facts/snapshot.hpp"

// Which Visual Studio and which toolset a build takes. Results point into `tools`.

namespace gpu_doctor {

struct InstalledToolset {
  const VisualStudio* studio = nullptr;
  const MsvcToolset* toolset = nullptr;
};

/// A build in which MSBuild runs nvcc, so that PATH and nvcc's own variables choose nothing.
struct StudioBuild : InstalledToolset {
  std::string wanted;       ///< what was asked for, where there is no such toolset
  std::string selected_by;  ///< of the toolset
  std::string cuda;         ///< the version or folder of CMake's -T cuda=
};

/// None for a build that runs nvcc itself, as Ninja and NMake do.
std::optional<StudioBuild> choose_studio_build(const Matrix& matrix, const MicrosoftTools& tools,
                                               const Variables& variables, const Request& request);

/// The cl.exe that the build system finds for itself, wherever PATH leads, and what decides that.
struct StudioCompiler {
  std::string path;  ///< or a description of the compiler that is wanted and missing
  std::string selected_by;
};
std::optional<StudioCompiler> choose_studio_compiler(const Matrix& matrix, const MicrosoftTools& tools,
                                                     const Variables& variables, const Request& request);

/// Chooses a recorded machine's compiler again, for another build system than it was probed for.
void choose_recorded_compiler(const Matrix& matrix, Snapshot& snapshot, const Request& request);

/// The toolset that holds this cl.exe, for whichever target. Both pointers are null if none does.
InstalledToolset find_toolset(const MicrosoftTools& tools, std::string_view compiler);

/// Every toolset as a host compiler.
std::vector<Compiler> studio_compilers(const Matrix& matrix, const MicrosoftTools& tools);
Compiler toolset_compiler(const Matrix& matrix, const MsvcToolset& toolset);

/// "v143"
std::string platform_toolset(const Matrix& matrix, const Version& toolset);
/// Any row of that Visual Studio, for its year and its CMake generator. Null for one newer than the matrix.
const MsvcRelease* studio_row(const Matrix& matrix, const Version& studio);
/// "Visual Studio 2022"
std::string studio_name(const Matrix& matrix, const VisualStudio& studio);
/// Empty if the installed CMake has none for it.
std::string cmake_generator(const Matrix& matrix, const MicrosoftTools& tools, const VisualStudio& studio);

/// "CUDA_PATH_V12_4"
std::string toolkit_variable(const Version& cuda);

/// Whether two Windows paths are the same text, but for case, the kind of slash and a last one.
bool same_windows_path(std::string_view left, std::string_view right);

}  // namespace gpu_doctor
