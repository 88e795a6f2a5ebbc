#pragma once

#include <string>
#include <string_view>

namespace gpu_doctor::test {

/// A path in the repository, such as "tests/fixtures/snapshots".
std::string source_path(std::string_view relative);
/// A path in the build folder, such as "gpu-doctor".
std::string build_path(std::string_view relative);

}  // namespace gpu_doctor::test
