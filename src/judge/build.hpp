#pragma once

#include "compat/nvcc_flags.hpp"
#include "judge/gpus.hpp"

namespace gpu_doctor {

/// The nvcc command line that the user's build amounts to, without a compiler or GPU that was chosen for it.
struct BuildArguments {
  Strings prepended;  ///< NVCC_PREPEND_FLAGS
  Strings given;      ///< the options, or what the build system adds
  Strings appended;   ///< NVCC_APPEND_FLAGS

  Strings all() const;
  /// What a Trial records, so that it counts for the same build only.
  Strings recorded() const { return without_option(all(), NvccOption::host_compiler); }
};

/// `snapshot` supplies the variables, the CMake cache, and the toolkit, since old ones ignore nvcc's variables.
BuildArguments build_arguments(const Request& request, const Snapshot& snapshot);

struct BuildTarget {
  enum class Origin { asked, gpu, nvcc_default };

  Target target;
  Origin origin = Origin::asked;
  bool optional = false;  ///< only a spare GPU wants it
};

/// The intended build, joined with the matrix. It points into the snapshot and the matrix.
struct Build {
  BuildArguments arguments;
  NvccFlags flags;
  const Release* row = nullptr;
  Fact<Version> release;             ///< as the tables number it: 12.4.1 for nvcc 12.4.131
  std::vector<BuildTarget> targets;  ///< each architecture once
  Targets code;                      ///< what the program will hold
  const Trial* trial = nullptr;      ///< only if it was of this very build
  const Trial* source_trial = nullptr;
};

Build derive_build(const Matrix& matrix, const Case& subject, const std::vector<Gpu>& gpus);

/// Whether the toolkit compiles for a target, by its own word or else by the matrix.
Fact<bool> accepts_target(const Matrix& matrix, const Toolkit& toolkit, const Target& target);

}  // namespace gpu_doctor
