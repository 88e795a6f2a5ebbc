#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "judge/judge.hpp"

namespace gpu_doctor {

int run_query(const Options& options) {
  if (const auto& python = options.request.python; !python.empty() && !Version::parse(python)) {
    throw UsageError(cat("--python '", shorten(python, 80), "': expected a version such as 3.12"));
  }
  const auto knowledge = load_knowledge(options);
  const auto subject = describe_case(knowledge.matrix, options.description, options.request);
  if (!can_be_judged(knowledge, subject)) {
    throw UsageError(
        "nothing can be judged: a build needs --cuda, a run needs --driver with --gpu or --cuda, and a --require needs "
        "the fact that it bounds");
  }
  return emit_report(options, judge(knowledge, subject, options.ignored));
}

}  // namespace gpu_doctor
