#pragma once

#include "compat/matrix.hpp"
#include "facts/toolchain.hpp"
#include "probes/context.hpp"

namespace gpu_doctor {

/// Every toolkit on PATH, in the variables and the usual folders, and in conda, pip and environment modules.
std::vector<Toolkit> find_toolkits(const ProbeContext& context);

/// Every C++ compiler in the same kinds of place, those on PATH first. On Windows they are the toolsets of
/// Visual Studio, whose installations are noted in `toolchain`.
std::vector<Compiler> find_compilers(Toolchain& toolchain, const ProbeContext& context, const Matrix& matrix);

/// Fills the toolchain's two lists, where they are not filled yet.
void complete_inventory(Toolchain& toolchain, const ProbeContext& context, const Matrix& matrix);

}  // namespace gpu_doctor
