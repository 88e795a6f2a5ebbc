#include "base/embedded.hpp"

#include <stdexcept>

#include "base/text.hpp"

namespace gpu_doctor {

std::string_view embedded_file(std::string_view name) {
  for (const auto& file : embedded_files()) {
    if (file.name == name) {
      return file.text;
    }
  }
  throw std::logic_error(cat("no embedded file ", name));
}

}  // namespace gpu_doctor
