#pragma once

#include <functional>

#include "platform/process.hpp"

namespace gpu_doctor {

/// What every probe runs under.
struct ProbeContext {
  double timeout_seconds = 30;
  VariableChanges variables;                          ///< those of a fix that is being tried
  std::function<void(std::string_view)> on_progress;  ///< may be empty

  Deadline deadline() const { return deadline_in(timeout_seconds); }
  /// Empty if it is not set.
  std::string variable(const std::string& name) const { return get_variable(name, variables).value_or(""); }

  /// Runs a compiler or another tool, asking it to speak English.
  ProcessResult run_tool(Strings argv, VariableChanges more = {}) const {
    more.emplace("LC_ALL", "C");
    more.emplace("VSLANG", "1033");
    more.insert(variables.begin(), variables.end());
    return run_process({.argv = std::move(argv), .deadline = deadline(), .variables = std::move(more)});
  }
};

}  // namespace gpu_doctor
