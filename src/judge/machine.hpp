#pragma once

#include "engine/evaluation.hpp"
#include "judge/build.hpp"
#include "judge/gpus.hpp"

namespace gpu_doctor {

/// A case with its joins and look-ups done. It points into the case and the matrix.
struct Machine {
  const Matrix& matrix;
  const Snapshot& snapshot;
  const Request& request;
  std::vector<Gpu> gpus;
  Driver driver;
  Build build;
  Fact<bool> has_nvidia_gpu;  ///< even a hidden or driverless one
  std::string other_gpu;      ///< the maker of another GPU, if there is one
  Needs needs;
  const RuleBook* book = nullptr;  ///< set while fixes are proposed, for those that search with the rules

  bool on_windows() const { return snapshot.system.os.is("windows"); }
  Shell shell() const { return on_windows() ? Shell::powershell : Shell::posix; }
};

Machine derive_machine(const Matrix& matrix, const Case& subject);

/// What a rule's "needed_for" may name: the purposes, and
/// - run-built: programs from the active toolkit must run here,
/// - opencl-gpu: the OpenCL device must be a GPU,
/// - framework: a framework was named.
Strings need_names();

}  // namespace gpu_doctor
