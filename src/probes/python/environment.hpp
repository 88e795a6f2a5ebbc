#pragma once

#include "facts/python.hpp"
#include "platform/process.hpp"

namespace gpu_doctor {

/// Where an environment keeps things.
struct PythonLayout {
  Python python;       ///< without its packages
  std::string binary;  ///< the real program, behind any shim
  Strings sites;       ///< the folders that packages are imported from, in order
  std::string include;
  bool is_windows = false;
};

/// The environment that `wanted` names (a version, an interpreter or a folder), else the active one: a venv, conda,
/// the Python on PATH, or uv's project. Absent if there is none; a UsageError if `wanted` leads nowhere.
Fact<PythonLayout> find_python(const std::string& wanted, const VariableChanges& changes, Deadline deadline);

/// The values of the `gpu-doctor:KEY=VALUE` lines in a script's output.
Strings reported(std::string_view output, std::string_view key);

}  // namespace gpu_doctor
