#pragma once

#include "fixes/fix_kinds.hpp"

namespace gpu_doctor {

/// Another build of the subject's framework: of the same release if one works, else the newest that does.
Candidates install_framework_build(const Machine& machine, const Subject& subject);
/// Another Python, for which a working build exists.
Candidates change_python(const Machine& machine, const Subject& subject);
/// LD_LIBRARY_PATH without the entries that shadow the environment's libraries.
Candidates unshadow_libraries(const Machine& machine, const Subject& subject);
/// The search path with the folders of the libraries that the loader does not find.
Candidates expose_libraries(const Machine& machine, const Subject& subject);
/// The environment without the variable that sends the framework to the CPU, or to another compiler.
Candidates unset_framework_variable(const Machine& machine, const Subject& subject);

/// The Pythons to try in the place of `current`, the nearest first.
std::vector<Version> other_pythons(const Fact<Version>& current);

}  // namespace gpu_doctor
