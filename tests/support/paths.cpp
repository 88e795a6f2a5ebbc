#include "support/paths.hpp"

#include "base/path.hpp"

namespace gpu_doctor::test {

std::string source_path(std::string_view relative) {
  return join_path(SOURCE_FOLDER, relative);
}

std::string build_path(std::string_view relative) {
  return join_path(BUILD_FOLDER, relative);
}

}  // namespace gpu_doctor::test
