#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/version.hpp"

namespace gpu_doctor {

/// One piece of device code: machine code (sm_90a) or PTX (compute_90).
struct Target {
  static constexpr std::string_view k_expected = "a target such as \"sm_86\" or \"compute_90a\"";

  int number = 0;   ///< the capability times ten: the last digit is the minor
  char suffix = 0;  ///< 'a' (this capability only), 'f' (its family) or 0
  bool is_ptx = false;

  /// Reads sm_90a, compute_90, 90, 9.0 or 9.0a, in any letter case.
  static std::optional<Target> parse(std::string_view text);
  static Target for_capability(const Version& capability) { return {capability[0] * 10 + capability[1]}; }

  std::string text() const;
  /// "90a"
  std::string code() const;
  Version capability() const { return {number / 10, number % 10}; }
  auto operator<=>(const Target&) const = default;
};

using Targets = std::vector<Target>;

/// `perhaps` is desktop machine code on Orin, which runs from CUDA 13.2 and is not promised before.
enum class Fit { no, perhaps, ptx, machine_code };

/// How this code runs on a GPU. PTX also needs a driver that knows its ISA version.
Fit fit(const Target& target, const Version& capability);
/// The best fit among several.
Fit fit(const Targets& targets, const Version& capability);

}  // namespace gpu_doctor
