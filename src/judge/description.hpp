#pragma once

#include "compat/matrix.hpp"
#include "facts/snapshot.hpp"

// Puts what the command line says about a machine into a case. Every function throws a UsageError that names the
// option for a value that it cannot read.

namespace gpu_doctor {

/// The options that stand in for probes, as typed.
struct Description {
  Strings gpus;
  std::string driver;
  std::string os;
  std::string cpu;
  std::string glibc;
  std::string libstdcxx;

  bool names_hardware() const { return !gpus.empty() || !driver.empty(); }
};

/// Checks the parts of a request that mean the same on every machine.
void validate(const Request& request);

/// The case of `query`: nothing but what was described.
Case describe_case(const Matrix& matrix, const Description& description, const Request& request);

/// `known` with the GPUs and the driver that the description names in the place of its own.
Described override_hardware(const Matrix& matrix, const Description& description, Described known);

/// The case of `--from`. What the request leaves out is as it was when the snapshot was taken, and its toolkit and
/// compiler are looked up among those that the snapshot lists.
Case replay_case(const Matrix& matrix, Snapshot snapshot, Request request);

}  // namespace gpu_doctor
