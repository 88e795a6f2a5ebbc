#pragma once

#include <functional>

#include "base/json.hpp"
#include "cli/options.hpp"
#include "facts/redaction.hpp"
#include "report/report.hpp"
#include "report/table.hpp"

namespace gpu_doctor {

/// Writes to standard output. A reader that has gone is no error; a full disk is.
void print(std::string_view text);

using Renderer = std::function<std::string(Format format, const Style& style)>;

/// Writes each --output file, and prints in --format.
void emit(const Options& options, const Renderer& render);
void write_outputs(const Options& options, const Renderer& render, Format default_format);

/// For commands without a verdict. The Markdown is redacted.
void emit_tables(const Options& options, const Tables& tables, const std::function<Json()>& json);

/// What a command adds to the report that all judging commands share. Any of these may be empty.
struct Additions {
  std::function<std::string(Format format, const Style& style)> lead;  ///< text or Markdown before the findings
  std::function<void(Json& report)> json;                              ///< adds keys
  const Snapshot* snapshot = nullptr;                                  ///< folded into the Markdown
};

/// Emits a report in every format asked for, and returns its exit code.
int emit_report(const Options& options, const Report& report, const Additions& additions = {});

/// Who and where we are.
Identity own_identity();

/// As it may leave the machine. Its label stays, since the user chose it.
Json redacted_snapshot(const Snapshot& snapshot);

}  // namespace gpu_doctor
