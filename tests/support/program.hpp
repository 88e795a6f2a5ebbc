#pragma once

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "platform/process.hpp"

namespace gpu_doctor::test {

/// One run of a program, as a user sees it.
struct Run {
  int code = -1;  ///< 128 plus the signal if it was killed
  std::string out;
  std::string err;
  double seconds = 0;

  Json json() const { return parse_json(out, "standard output"); }
};

/// `argv` in a clean environment: PATH has the system's folders and the nvcc's, and no variable steers a compiler or
/// a GPU unless `variables` says so.
Run run_command(const Strings& argv, const VariableChanges& variables = {}, const std::string& folder = "");
Run run_shell(const std::string& script, const VariableChanges& variables = {}, const std::string& folder = "");

/// The real binary.
Run doctor(const Strings& arguments, const VariableChanges& variables = {});

/// Its JSON report. This also checks that the exit code fits the verdict.
Json report(Strings arguments, const VariableChanges& variables = {});

/// The root causes above a note, as "fail host.too-new".
Strings problems(const Json& report);
/// The first finding with this id. The test fails if there is none.
Json finding(const Json& report, std::string_view id);
bool has_finding(const Json& report, std::string_view id);
/// The commands of a finding's first fix, as a script.
std::string first_fix(const Json& finding);

/// The words of a command line that is written as one string.
Strings words(std::string_view line);

}  // namespace gpu_doctor::test
