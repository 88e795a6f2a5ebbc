#pragma once

#include "cli/options.hpp"
#include "judge/knowledge.hpp"

namespace gpu_doctor {

/// `check --from` for any number of snapshots. They are read one at a time, and one that cannot be read is a finding.
int check_fleet(const Options& options, const Knowledge& knowledge, const Strings& files);

}  // namespace gpu_doctor
