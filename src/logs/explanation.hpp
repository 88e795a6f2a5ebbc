#pragma once

#include "facts/snapshot.hpp"
#include "judge/knowledge.hpp"
#include "logs/reading.hpp"
#include "report/report.hpp"

namespace gpu_doctor::logs {

/// A machine that the log may come from, with what `check` finds there.
struct Examined {
  const Snapshot& snapshot;
  const Report& report;
  std::string name;  ///< "this machine", or the snapshot's file
};

/// Whether a machine could tell more, because a message has several causes.
bool is_open(const LogReading& reading);

/// The report of `explain`. A cause that `machine` shows, or that follows from the versions in the log, gets the
/// message and the fixes of its rule. Causes that remain open are `unknown` findings under a failing verdict.
Report explain(const Knowledge& knowledge, const LogReading& reading, const Examined* machine = nullptr);

}  // namespace gpu_doctor::logs
