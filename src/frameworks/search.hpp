#pragma once

#include "frameworks/choice.hpp"

// Finds the builds that work on a machine, by running the rules on each.

namespace gpu_doctor {

struct Pick {
  Wish wish;
  Offer offer;
  OptionalVersion held_cudnn;  ///< the last cuDNN that serves the machine's GPUs, where a newer one would come
  bool is_cpu = false;
};

struct Rejection {
  Offer offer;
  std::string id;  ///< of the finding that it would get
  std::string reason;
  bool is_undecided = false;
};

struct Solution {
  std::vector<Pick> picks;          ///< one for each wish, or none at all
  std::vector<Rejection> rejected;  ///< what would have been preferred, the newest first
};

/// Whether a build may do that gets a rule's warning. One that would fail but for an unverified figure or a spare
/// GPU never does.
enum class Warnings { allowed, refused };

/// The newest releases that work and can share an environment. An earlier wish gets the newer release. `machine.book`
/// must be set, and `root` is its subject.
Solution find_builds(const Machine& machine, const Subject& root, const std::vector<Wish>& wishes, Warnings warnings);

/// The newest CPU builds that can be installed, or none if a framework has no such thing.
std::vector<Pick> find_cpu_builds(const Machine& machine, const std::vector<Wish>& wishes);

/// Makes a case what it would be with these picks installed in the place of what it has.
void apply_picks(Case& subject, const std::vector<Pick>& picks);

}  // namespace gpu_doctor
