#pragma once

#include <span>

#include "base/text.hpp"

namespace gpu_doctor {

/// What is true of every release of a framework.
struct Framework {
  std::string_view name;
  /// The distributions that fill its import folder, separated by blanks. `*` ends a prefix.
  std::string_view providers;
  std::string_view jit;  ///< what compiles its kernels at run time
  /// What plain `pip install NAME` brings, where that is none of the table's builds.
  std::string_view plain_install;
  std::string_view cpu_package;  ///< what runs it without a GPU, if anything does

  bool is_provided_by(std::string_view distribution) const;
};

std::span<const Framework> all_frameworks();
/// Null for any other name.
const Framework* find_framework(std::string_view name);
Strings framework_names();

/// Whether a distribution is a framework, a part or a companion of one, or one of NVIDIA's libraries.
bool bears_on_gpu_work(std::string_view distribution);

}  // namespace gpu_doctor
