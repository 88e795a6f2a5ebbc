#pragma once

#include <optional>

#include "base/text.hpp"
#include "base/version.hpp"

// Names, versions and bounds as Python's packaging writes them (PEP 440, 503 and 508).

namespace gpu_doctor {

/// "Nvidia_cuDNN.cu12" is "nvidia-cudnn-cu12".
std::string normal_name(std::string_view name);

struct PackageVersion {
  Version release;
  std::string variant;          ///< what follows the plus sign
  bool is_pre_release = false;  ///< a nightly, an alpha, a beta or a release candidate

  /// Reads 2.8.0, 2.8.0+cu128, 2.6.0.dev20241112+cu121, 3.2.0.post11 or 2.22.0rc1.
  static std::optional<PackageVersion> parse(std::string_view text);
};

/// Comparisons that must all hold, such as ">=2.6,<2.15".
struct Bounds {
  struct Clause {
    std::string comparison;
    PackageVersion version;
  };

  std::vector<Clause> clauses;

  static std::optional<Bounds> parse(std::string_view text);

  /// As for pip, except that a partial version after `==` or `!=` matches all its updates. Variants are not compared.
  bool admits(const Version& release) const;
  /// The highest version that `==`, `~=`, `>=` or `>` names.
  std::optional<Version> floor() const;
  /// Whether it is one `==`.
  bool is_pin() const { return clauses.size() == 1 && clauses.front().comparison == "=="; }
};

/// One line of Requires-Dist, or one package on pip's command line.
struct PackageRequirement {
  std::string name;
  Strings extras;
  std::string bounds;
  std::string marker;

  static PackageRequirement parse(std::string_view text);
};

}  // namespace gpu_doctor
