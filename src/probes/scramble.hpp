#pragma once

#include <cstdint>
#include <vector>

#include "base/text.hpp"
#include "facts/outcome.hpp"

namespace gpu_doctor {

/// The host's side of the test kernel in kernels/scramble.*.
struct Scramble {
  static constexpr std::uint32_t k_count = 1024;
  static constexpr std::uint32_t k_factor = 2654435761U;
  static constexpr std::size_t k_bytes = k_count * sizeof(std::uint32_t);

  static std::uint32_t input(std::uint32_t index) { return index * index + 1; }

  Scramble() {
    for (std::uint32_t i = 0; i < k_count; ++i) {
      values.push_back(input(i));
    }
  }

  /// Compares what came back with what the host computes.
  Outcome verdict() const {
    for (std::uint32_t i = 0; i < k_count; ++i) {
      if (const auto wanted = input(i) * k_factor + i; values[i] != wanted) {
        return {.wrong = true, .detail = cat("value ", i, " is ", values[i], ", and the host computes ", wanted)};
      }
    }
    return {};
  }

  std::vector<std::uint32_t> values;
};

}  // namespace gpu_doctor
