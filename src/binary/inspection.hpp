#pragma once

#include "binary/scan.hpp"
#include "judge/machine.hpp"
#include "report/report.hpp"
#include "report/table.hpp"

// What `inspect` says about scanned files.

namespace gpu_doctor {

struct InspectedFile {
  std::string path;
  Scan scan;
};

using InspectedFiles = std::vector<InspectedFile>;

/// Judges each file on the GPUs and the driver that `machine` describes, which may be none.
Report judge_files(const InspectedFiles& files, const Machine& machine);

/// The `files` of the JSON report.
Json files_to_json(const InspectedFiles& files, const Machine& machine);

/// A table for each file, and with `members` one for each library of a wheel.
Tables file_tables(const InspectedFiles& files, bool members);

}  // namespace gpu_doctor
