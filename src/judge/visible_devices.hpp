#pragma once

#include "base/text.hpp"

namespace gpu_doctor {

/// How many GPUs the driver takes from CUDA_VISIBLE_DEVICES, given each GPU's UUID and those of MIG instances.
/// The first invalid entry ends the list, text after an index is ignored, and a repeated entry leaves none.
std::size_t count_selected(std::string_view value, const Strings& uuids, const Strings& mig_uuids);

/// How many GPUs its author seems to have meant, whatever separators they used.
std::size_t count_intended(std::string_view value);

}  // namespace gpu_doctor
