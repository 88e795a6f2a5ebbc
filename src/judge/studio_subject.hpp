#pragma once

#include "compat/visual_studio.hpp"
#include "engine/subject.hpp"
#include "judge/machine.hpp"

namespace gpu_doctor {

/// The build that MSBuild runs on this machine, with the host compiler's toolset. None for any other build.
std::optional<StudioBuild> studio_build(const Machine& machine);

/// The installed toolset that the host compiler belongs to, if any.
InstalledToolset host_toolset(const Machine& machine);

/// Adds the studio.* and msbuild.* facts to a toolchain subject.
void describe_studio(Subject& subject, const Machine& machine);

}  // namespace gpu_doctor
