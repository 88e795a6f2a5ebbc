#pragma once

#include "engine/rule.hpp"

namespace gpu_doctor {

/// What must work.
struct Needs {
  Strings needs;
  /// The most that a finding outside them can be: a warning under the default purposes, else a note.
  Status outside = Status::warn;

  bool covers(std::string_view need) const { return has(needs, need); }
};

/// A rule that fired.
struct Match {
  const Rule* rule = nullptr;
  const Subject* subject = nullptr;
  Status status = Status::fail;
  bool unverified = false;
  std::string caused_by;
};

/// The needed rules that one unknown fact left open.
struct Doubt {
  std::string reason;
  const Subject* subject = nullptr;
  Strings ids;
};

struct Evaluation {
  std::vector<Match> matches;  ///< root causes first, the gravest first
  std::vector<Doubt> doubts;
  Strings not_judged;  ///< the needed ids that lack a fact nobody looked at
};

/// Runs every rule on every subject of its kind, and folds symptoms under their causes. An ignored id is left out
/// with its symptoms. The result points into `book` and `subjects`.
Evaluation evaluate(const RuleBook& book, const Subjects& subjects, const Needs& needs, const Strings& ignored);

}  // namespace gpu_doctor
