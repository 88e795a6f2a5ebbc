#pragma once

#include <span>

#include "base/result.hpp"
#include "cli/options.hpp"

namespace gpu_doctor {

constexpr int k_exit_pass = 0;
constexpr int k_exit_fail = 1;
constexpr int k_exit_usage = 2;
constexpr int k_exit_unknown = 3;

struct CommandRow {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string_view examples;  ///< one a line, without the program's name
  bool judges;
  /// Returns the exit code, or throws a UsageError.
  int (*run)(const Options& options);
};

std::span<const CommandRow> command_table();
const CommandRow* find_command(std::string_view name);

int run_command_line(const Strings& arguments);

int run_check(const Options& options);
int run_query(const Options& options);
int run_recommend(const Options& options);
int run_explain(const Options& options);
int run_info(const Options& options);
int run_inspect(const Options& options);
int run_snapshot(const Options& options);
int run_diff(const Options& options);
int run_matrix(const Options& options);
int run_rules(const Options& options);
int run_generate(const Options& options);

}  // namespace gpu_doctor
