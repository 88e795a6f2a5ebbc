#pragma once

#include "compat/matrix.hpp"
#include "facts/snapshot.hpp"

// Reads things as people and tools write them, in any letter case.

namespace gpu_doctor {

/// "12.4", "V12.4.131", "cuda-12.4", "cu124", or nvcc's "release 12.4, V12.4.131".
std::optional<Version> parse_cuda_version(std::string_view text);

/// "535.104.05", "R535", or Windows' own "32.0.16.2101".
std::optional<Version> parse_driver_version(std::string_view text);

/// "17" from "17", "c++17" or "-std=c++17". A GNU dialect, which nvcc refuses, stays as "gnu++17".
std::optional<std::string> parse_standard(std::string_view text);

/// "gcc-13.2", "g++ 13", "clang-18", "msvc-19.40", "msvc-14.39", "v142", "vs2017", or a `--version` banner.
/// A partial version becomes its newest match.
std::optional<Compiler> parse_compiler(const Matrix& matrix, std::string_view text);

/// Whether an installed compiler is one that `text` names. Here a partial version matches every update.
bool names_compiler(const Matrix& matrix, std::string_view text, const Compiler& compiler);

/// Whether an installed toolkit is the given release or nvcc build.
bool names_toolkit(const Matrix& matrix, const Version& version, const Toolkit& toolkit);

/// "gcc 13.2.0", "MSVC 19.40"
std::string compiler_name(const Compiler& compiler);

}  // namespace gpu_doctor
