#include <dlfcn.h>
#include <mach-o/dyld.h>

#include "platform/library.hpp"

namespace gpu_doctor {

std::string Library::path() const {
  // There is no dlinfo, but opening a loaded image again gives the same handle.
  for (std::uint32_t index = 0; index < _dyld_image_count(); ++index) {
    const char* name = _dyld_get_image_name(index);
    if (name != nullptr && dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD) == m_handle) {
      return name;
    }
  }
  return "";
}

}  // namespace gpu_doctor
