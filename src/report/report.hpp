#pragma once

#include <map>
#include <optional>

#include "base/text.hpp"
#include "engine/status.hpp"
#include "facts/request.hpp"

namespace gpu_doctor {

enum class Verified { no, rules, ran };

struct Fix {
  std::string summary;
  Strings commands;
  std::map<std::string, std::optional<std::string>> env;  ///< no value removes the variable
  bool needs_root = false;
  bool needs_reboot = false;
  Verified verified = Verified::no;
  /// Set for a fix that only selects something: probing for this request with `env` applied tries it out.
  std::optional<Request> trial;
  /// Shown only if it passes that trial, or if the fixes before it fail theirs.
  bool is_spare = false;
};

struct Finding {
  std::string id;
  Status status = Status::fail;
  std::string subject;
  std::string message;
  Strings evidence;
  std::string caused_by;
  std::vector<Fix> fixes;
  std::string area;
  Strings machines;  ///< when several snapshots are judged

  /// Whether a short report shows it: a root cause, a reassurance, or the odd machine out.
  bool is_headline() const {
    return caused_by.empty() && (status > Status::note || id.starts_with("ok.") || id == "fleet.differs");
  }
};

/// One line of the overview.
struct Check {
  std::string area;  ///< gpu, driver, kernels, toolchain, opencl, python, ...
  Status status = Status::skipped;
  std::string summary;
};

struct Report {
  std::string data_date;
  std::vector<Check> checks;
  Strings not_judged;
  std::vector<Finding> findings;  ///< root causes first, the gravest first
  std::optional<double> seconds;
  Status mildest = Status::pass;  ///< the least that the verdict is, whatever the findings

  /// pass, warn, unknown or fail.
  Status verdict() const;
  /// Puts root causes first, the gravest first, and keeps the order among equals.
  void sort_findings();
};

}  // namespace gpu_doctor
