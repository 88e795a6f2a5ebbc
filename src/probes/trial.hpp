#pragma once

#include "facts/snapshot.hpp"
#include "probes/context.hpp"

namespace gpu_doctor {

struct TrialJob {
  Strings ccbin;            ///< what the build system would pass
  Strings default_targets;  ///< for the GPUs present, when the build names none
  /// Waits until the GPUs are free of our other probes, and gives the ordinal to run on, or none.
  std::function<std::optional<int>()> device_to_run_on;
};

/// Compiles and links the trial kernel as the user's build would, and runs it. Needs the toolkit and the host.
Trial run_trial(const Case& subject, const ProbeContext& context, const TrialJob& job);

/// Compiles the user's own file in the same way, without linking it.
Trial run_source_trial(const Case& subject, const ProbeContext& context, const TrialJob& job);

}  // namespace gpu_doctor
