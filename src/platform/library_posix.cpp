#include <dlfcn.h>

#include "base/text.hpp"
#include "platform/library.hpp"

namespace gpu_doctor {

Result<Library> Library::open(const std::string& name) {
  if (void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    return Library(handle);
  }
  const std::string message = dlerror();
  const bool missing = message.starts_with(cat(name, ':')) && contains(message, "No such file");
  return Error{message, missing ? Error::Kind::not_found : Error::Kind::other};
}

void* Library::symbol(const char* name) const {
  return dlsym(m_handle, name);
}

}  // namespace gpu_doctor
