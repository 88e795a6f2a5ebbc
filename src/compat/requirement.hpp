#pragma once

#include "base/result.hpp"
#include "base/version.hpp"

namespace gpu_doctor {

/// One `--require`.
struct Requirement {
  std::string text;
  std::string name;         ///< toolkit, driver, driver-cuda, cc, memory, free-memory, gpus, opencl or fp64
  std::string comparison;   ///< empty for fp64
  Version version;          ///< the bound of those that compare versions
  std::int64_t amount = 0;  ///< the bound in bytes, or the number of GPUs

  static Result<Requirement> parse(std::string_view text);

  bool holds_for(const Version& actual) const;
  bool holds_for(std::int64_t actual) const;
};

}  // namespace gpu_doctor
