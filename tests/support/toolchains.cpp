#include "support/toolchains.hpp"

#include "base/path.hpp"
#include "platform/environment.hpp"
#include "support/scratch.hpp"

namespace gpu_doctor::test {

std::string toolchain_folder(std::string_view name) {
  return join_path(get_variable("GPU_DOCTOR_TOOLCHAINS").value_or(""), name);
}

std::string real_nvcc(std::string_view version) {
  return toolchain_folder(cat("nvcc-", version, "/bin/nvcc"));
}

std::string real_gcc(std::string_view version) {
  return toolchain_folder(cat("gcc-", version, "/bin/x86_64-conda-linux-gnu-g++"));
}

bool skipped_without_toolchains() {
  return skipped(!is_program(real_gcc("14.3.0")), "the real toolchains need micromamba; see scripts/fetch-toolchains");
}

}  // namespace gpu_doctor::test
