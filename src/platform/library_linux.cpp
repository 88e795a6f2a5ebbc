#include <dlfcn.h>
#include <link.h>

#include "platform/library.hpp"

namespace gpu_doctor {

std::string Library::path() const {
  link_map* map = nullptr;
  return dlinfo(m_handle, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

}  // namespace gpu_doctor
