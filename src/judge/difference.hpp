#pragma once

#include "judge/judge.hpp"

namespace gpu_doctor {

struct Change {
  std::string what;  ///< a path in the snapshot, or a finding's id
  std::string before;
  std::string after;
  bool affects_verdict = false;
};

struct Difference {
  Status verdict_before = Status::pass;
  Status verdict_after = Status::pass;
  std::vector<Change> findings;
  std::vector<Change>
      facts;  ///< those that affect the verdict first; readings that drift, such as temperatures, are left out
};

Difference compare_snapshots(const Knowledge& knowledge, const Snapshot& before, const Snapshot& after);

}  // namespace gpu_doctor
