#pragma once

#include "engine/subject.hpp"
#include "judge/machine.hpp"

// Turns a machine into the flat subjects that rules judge. These functions may compute a relation, never a limit or
// a severity. `gpu-doctor rules --verbose` lists every fact that they set.

namespace gpu_doctor {

Subjects describe_subjects(const Machine& machine);

/// One subject of each kind, against which rules are type-checked.
Subjects example_subjects();

// The parts of describe_subjects. `root` is the subject of kind "machine".
void describe_system(Subject& root, const Machine& machine);
void describe_driver(Subject& root, const Machine& machine);
void describe_toolkit(Subject& root, const Machine& machine);
void add_gpu_subjects(Subjects& subjects, const Subject& root, const Machine& machine);
void add_toolchain_subjects(Subjects& subjects, const Subject& root, const Machine& machine);
void add_opencl_subjects(Subjects& subjects, Subject& root, const Machine& machine);
void add_requirement_subjects(Subjects& subjects, const Subject& root, const Machine& machine);

/// "CUDA 12.6 with gcc 14.2.0"
std::string toolchain_name(const Machine& machine);

/// The first line of a compiler's output that tells of an error.
std::string first_error_line(std::string_view output);

}  // namespace gpu_doctor
