#pragma once

#include "frameworks/offer.hpp"

namespace gpu_doctor {

/// Why two builds cannot be installed in one environment, as a clause. Empty if they can.
std::string why_not_together(const Offer& left, const Offer& right);

}  // namespace gpu_doctor
