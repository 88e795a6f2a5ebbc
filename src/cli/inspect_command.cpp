#include <nlohmann/json.hpp>

#include "base/unicode.hpp"
#include "binary/inspection.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace gpu_doctor {

int run_inspect(const Options& options) {
  if (options.operands.empty()) {
    throw UsageError("inspect needs a file: a program, a library, an object, an archive, a fatbin or a wheel");
  }
  const auto matrix = Matrix::built_in();
  const auto subject = describe_case(matrix, options.description, {});
  const auto machine = derive_machine(matrix, subject);
  InspectedFiles files;
  for (const auto& path : options.operands) {
    auto scan = scan_file(path);
    if (!scan) {
      throw UsageError(cat(printable(path), ": ", scan.error().message));
    }
    files.push_back({to_utf8(path), std::move(*scan)});
  }
  const auto lead = [&](Format format, const Style& style) {
    return render_tables(file_tables(files, style.verbose), format, style);
  };
  return emit_report(options, judge_files(files, machine),
                     {lead, [&](Json& report) { report["files"] = files_to_json(files, machine); }});
}

}  // namespace gpu_doctor
