#pragma once

#include "engine/status.hpp"
#include "facts/request.hpp"
#include "judge/description.hpp"
#include "report/style.hpp"

namespace gpu_doctor {

struct Output {
  std::optional<Format> format;
  std::string path;
};

/// The command line and the config file, read and checked.
struct Options {
  std::string command = "check";
  bool names_command = false;
  Strings operands;

  Request request;
  Description description;
  std::string target;
  Strings from;
  Strings rules;
  Strings ignored;
  std::string label;
  std::size_t expected_machines = 0;
  bool quick = false;
  bool deep = false;
  double timeout_seconds = 30;

  bool toolchains = false;
  bool log_only = false;
  std::string installer;
  bool allow_cpu = false;
  std::string get;

  std::optional<Format> format;
  std::vector<Output> outputs;
  std::string color = "auto";
  bool quiet = false;
  bool verbose = false;
  Status fail_on = Status::unknown;
  bool help = false;
  bool version = false;
};

/// Throws a UsageError that names the option.
Options parse_options(Strings arguments);

}  // namespace gpu_doctor
