#pragma once

#include "engine/subject.hpp"
#include "frameworks/choice.hpp"
#include "report/report.hpp"

// The subjects of rules/framework.json, jit.json and library.json. Each "framework" has these children: a
// "framework_gpu" for each GPU, a "library" for each CUDA library that it loads, a "part" for each missing part, a
// "companion" for each package that must match it, and an "extension" when one is to be built for torch.

namespace gpu_doctor {

void add_framework_subjects(Subjects& subjects, const Subject& root, const Machine& machine);

/// Makes a case give one subject of each of these kinds, without reading a table.
void add_framework_examples(Subjects& subjects, const Subject& root, const Machine& machine);

/// The overview's line for Python.
Check python_check(const Machine& machine);

// The parts of add_framework_subjects. `index` is the choice's place in choose_frameworks.
void add_choice_subjects(Subjects& subjects, const Subject& root, const Machine& machine, const Choice& choice,
                         std::size_t index);
void describe_on_gpu(Subject& subject, const Machine& machine, const Choice& choice, const Gpu& gpu);
void describe_extension(Subject& subject, const Machine& machine, const Choice& choice);
void add_installed_subjects(Subjects& subjects, const Subject& parent, const Python& python,
                            const InstalledFramework& installed);

/// The cuDNN that a choice will load. Absent if it uses none, or if the user has yet to pick one.
Fact<Version> cudnn_in_use(const Machine& machine, const Choice& choice);

}  // namespace gpu_doctor
