#pragma once

#include "cli/options.hpp"
#include "judge/knowledge.hpp"
#include "probes/probe.hpp"
#include "report/report.hpp"

// The ways from the options to a case, and from a probed case to a report whose fixes were tried.

namespace gpu_doctor {

ProbeContext probe_context(const Options& options);

/// The probes for the options' request, --quick or --deep, and hardware named by --gpu, --driver or --target.
Plan plan_from(const Options& options, const Matrix& matrix);

/// Probes this machine for the options' request.
Case examine(const Options& options, const Matrix& matrix, const Plan& plan);

/// The case of one stored snapshot, under the options' request and named hardware.
Case replay(const Options& options, const Matrix& matrix, Snapshot snapshot);

/// `replay` of the one snapshot in --from, or `examine` if there is none.
Case obtain_case(const Options& options, const Matrix& matrix, const Plan& plan);

/// Judges a case that was just probed. Where a finding could be mended by selecting something, this looks for what is
/// installed, which it adds to the case, and probes again with the fix applied.
Report judge_and_try_fixes(const Options& options, const Knowledge& knowledge, const Plan& plan, Case& subject);

}  // namespace gpu_doctor
