#pragma once

#include <catch2/catch.hpp>

#include "judge/description.hpp"
#include "judge/judge.hpp"

// Shared by the tests of frameworks on described machines.

namespace gpu_doctor::test {

inline const Knowledge& framework_knowledge() {
  static const auto k_knowledge = Knowledge::built_in();
  return k_knowledge;
}

/// A machine as `query` and `recommend` take it.
struct Setup {
  Strings gpus;
  std::string driver;
  std::string python;
  std::string os;
  std::string cpu;
  std::string glibc;
  std::string cuda;
  std::string compiler;
  bool builds = false;

  Case with(const Strings& frameworks) const {
    const Request request{.purposes = builds ? Strings{"build"} : Strings(),
                          .frameworks = frameworks,
                          .cuda = cuda,
                          .host_compiler = compiler,
                          .python = python};
    return describe_case(framework_knowledge().matrix, {gpus, driver, os, cpu, glibc}, request);
  }

  Report query(const Strings& frameworks) const { return judge(framework_knowledge(), with(frameworks)); }
};

/// "pass", or the verdict with the id of its first finding.
inline std::string outcome(const Report& report) {
  const auto verdict = report.verdict();
  return verdict == Status::pass ? "pass" : cat(status_name(verdict), " ", report.findings.front().id);
}

inline const Finding* finding(const Report& report, std::string_view id) {
  return find_first(report.findings, [&](const Finding& it) { return it.id == id; });
}

/// The commands of the first fix.
inline std::string first_fix(const Report& report) {
  REQUIRE_FALSE(report.findings.empty());
  REQUIRE_FALSE(report.findings.front().fixes.empty());
  return join(report.findings.front().fixes.front().commands, "; ");
}

}  // namespace gpu_doctor::test
