#pragma once

#include <map>
#include <string>

#include "base/text.hpp"

namespace gpu_doctor {

/// The paths that glibc's ld.so.cache lists for each library name, best first, for every kind of processor.
using LoaderCache = std::map<std::string, Strings>;

/// Throws BadFile.
LoaderCache parse_loader_cache(std::string_view bytes);

}  // namespace gpu_doctor
