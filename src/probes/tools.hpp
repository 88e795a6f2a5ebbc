#pragma once

#include "compat/matrix.hpp"
#include "facts/toolchain.hpp"
#include "probes/context.hpp"

namespace gpu_doctor {

/// Asks an nvcc what it is, and reads its headers.
Toolkit identify_toolkit(const ProbeContext& context, const std::string& nvcc);

/// Asks a host compiler what it is. `name` is a path, or a name on PATH.
Compiler identify_compiler(const ProbeContext& context, const Matrix& matrix, const std::string& name);

/// The folder above an nvcc's bin.
std::string toolkit_root(const std::string& nvcc);

}  // namespace gpu_doctor
