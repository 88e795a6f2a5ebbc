#pragma once

#include "compat/matrix.hpp"
#include "facts/snapshot.hpp"
#include "probes/context.hpp"

// Which nvcc and which host compiler the user's build would really use. Each function fills `subject.snapshot`.
// A --cuda, --host-compiler or --build-dir that cannot be read throws a UsageError.

namespace gpu_doctor {

/// Reads the CMake cache, and finds the nvcc, or returns nothing. It runs no program unless --cuda is a version.
std::string select_nvcc(Case& subject, const ProbeContext& context, const Matrix& matrix);

/// Needs the toolkit. Returns the -ccbin that the build itself would pass, if any.
Strings select_host(Case& subject, const ProbeContext& context, const Matrix& matrix);

}  // namespace gpu_doctor
