#pragma once

#include "compat/visual_studio.hpp"
#include "probes/context.hpp"

// Where the toolchain probes need Windows' own ways. On other systems each of these finds nothing.

namespace gpu_doctor {

/// Fills `toolchain.microsoft`, unless it is filled. Needs the CMake cache, if there is one.
void probe_microsoft_tools(Toolchain& toolchain, const ProbeContext& context, const Matrix& matrix);

/// The variables by which CMake, MSBuild and a developer prompt choose, and each CUDA_PATH_VX_Y.
Variables studio_variables(const ProbeContext& context);

/// The folders where NVIDIA's installer, conda and pip put an nvcc.exe. `environments` are conda's and Python's.
Strings windows_toolkit_folders(const ProbeContext& context, const Strings& environments);

/// The folder with the toolkit's files for MSBuild.
Fact<std::string> find_msbuild_files(const std::string& toolkit_root);

/// None if `path` is not a cl.exe.
std::optional<Compiler> identify_msvc(const ProbeContext& context, const Matrix& matrix, const std::string& path);

/// What the developer prompt of the host compiler's toolset changes, for a build that brings its own prompt.
VariableChanges developer_variables(const Case& subject, const ProbeContext& context);

}  // namespace gpu_doctor
