#pragma once

#include "fixes/fix_kinds.hpp"

// Fixes for Windows, where a compiler is selected with its toolset's prompt or with the options of CMake and MSBuild.

namespace gpu_doctor {

Candidates select_msvc_toolset(const Machine& machine);
Candidates install_msvc_toolset(const Machine& machine);

/// Adds what makes MSBuild use this toolkit. False if the build is not MSBuild's.
bool add_studio_toolkit(Fix& fix, const Machine& machine, const Toolkit& toolkit);

/// Makes the facts what they are in a new build folder, which a change of generator or toolset needs.
void leave_studio_folder(Case& changed);

}  // namespace gpu_doctor
