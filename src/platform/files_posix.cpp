#include <unistd.h>

#include "platform/files.hpp"

namespace gpu_doctor {

Result<File> open_file(const std::string& path, std::string_view mode) {
  File file(std::fopen(path.c_str(), cat(mode, "be").c_str()));
  return file ? Result<File>(std::move(file)) : last_file_error();
}

bool is_program(const std::string& path) {
  return is_file(path) && access(path.c_str(), X_OK) == 0;
}

}  // namespace gpu_doctor
