#include "cli/commands.hpp"
#include "cli/examine.hpp"
#include "cli/fleet.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "judge/judge.hpp"

namespace gpu_doctor {
namespace {

int check_snapshots(const Options& options, const Knowledge& knowledge) {
  const auto files = snapshot_files(options.from);
  if (files.size() != 1 || options.expected_machines > 0 || is_folder(options.from.front())) {
    return check_fleet(options, knowledge, files);
  }
  const auto subject = replay(options, knowledge.matrix, read_snapshot(files.front()));
  if (!can_be_judged(knowledge, subject)) {
    throw UsageError(cat(files.front(), ": nothing can be judged, since the snapshot has no facts for what was asked"));
  }
  return emit_report(options, judge(knowledge, subject, options.ignored), {.snapshot = &subject.snapshot});
}

}  // namespace

int run_check(const Options& options) {
  const auto start = Clock::now();
  const auto knowledge = load_knowledge(options);
  if (!options.from.empty()) {
    return check_snapshots(options, knowledge);
  }
  if (options.expected_machines > 0) {
    throw UsageError("--expect-machines counts the snapshots of --from, which is not given");
  }
  const auto plan = plan_from(options, knowledge.matrix);
  auto subject = examine(options, knowledge.matrix, plan);
  auto report = judge_and_try_fixes(options, knowledge, plan, subject);
  report.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return emit_report(options, report, {.snapshot = &subject.snapshot});
}

}  // namespace gpu_doctor
