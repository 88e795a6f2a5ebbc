#pragma once

#include <string>
#include <string_view>

namespace gpu_doctor::test {

/// The folder of one real toolchain that scripts/fetch-toolchains installed, such as "nvcc-12.4.99".
std::string toolchain_folder(std::string_view name);
std::string real_nvcc(std::string_view version);
std::string real_gcc(std::string_view version);

/// True, after saying so, if they are not installed.
bool skipped_without_toolchains();

}  // namespace gpu_doctor::test
