#pragma once

#include "judge/machine.hpp"
#include "report/report.hpp"

namespace gpu_doctor {

/// A line for each area that was looked at or has a finding: what is there, and the gravest finding's status.
std::vector<Check> overview(const Machine& machine, const std::vector<Finding>& findings);

}  // namespace gpu_doctor
