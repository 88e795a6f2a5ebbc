#pragma once

#include "facts/toolchain.hpp"

// Reads what Microsoft's tools, and CMake on Windows, print and store.

namespace gpu_doctor {

/// The folders and versions in vswhere's JSON or in one instance's state.json. None if it is neither.
std::vector<VisualStudio> read_studio_instances(std::string_view json);

/// The oldest CUDA that a yvals_core.h lets through (STL1002).
std::optional<Version> read_stl_gate(std::string_view header);

/// The version in what cl.exe prints without arguments, in any language.
std::optional<Version> read_msvc_banner(std::string_view output);

/// The Visual Studio generators in `cmake --help`.
Strings read_studio_generators(std::string_view help);

CmakeGenerator read_cmake_generator(std::string_view cache);

}  // namespace gpu_doctor
