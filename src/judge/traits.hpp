#pragma once

#include <map>

#include "judge/machine.hpp"

namespace gpu_doctor {

/// What a machine is, in a few comparable lines such as "driver" and "GPUs". A trait that was not probed is missing.
std::map<std::string, std::string> traits_of(const Machine& machine);

}  // namespace gpu_doctor
