#pragma once

#include "frameworks/catalog.hpp"
#include "frameworks/package_version.hpp"

namespace gpu_doctor {

/// A framework as the user names it: `torch==2.8.0+cu128`, `torch+cu117`, `torch>=2.6,<2.15`, `jax[cuda12]`,
/// `cupy-cuda12x`.
struct Spec {
  std::string text;
  const Framework* framework = nullptr;
  std::string package;    ///< the distribution with its extras, if that says more than the framework's name
  std::string companion;  ///< "torchvision" or "torchaudio"; the bounds are then the companion's
  Bounds bounds;
  std::string variant;

  /// Throws a UsageError that says what is wrong.
  static Spec parse(std::string_view text);
  static std::vector<Spec> parse_all(const Strings& texts);
};

}  // namespace gpu_doctor
