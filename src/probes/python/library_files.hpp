#pragma once

#include <optional>
#include <string>

#include "base/version.hpp"

// Tells two copies of a CUDA library apart without loading either.

namespace gpu_doctor {

/// From its wheel's metadata, its real file name, or cuDNN's header.
std::optional<Version> library_version(const std::string& path);

/// A symbol that `requester` takes from the library `own`, and that `picked` does not define. Empty if there is none.
std::string first_missing_symbol(const std::string& requester, const std::string& own, const std::string& picked);

}  // namespace gpu_doctor
