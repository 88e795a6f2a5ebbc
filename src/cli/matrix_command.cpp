#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "report/matrix_tables.hpp"

namespace gpu_doctor {

int run_matrix(const Options& options) {
  const auto matrix = load_knowledge(options).matrix;
  const auto described = describe_case(matrix, options.description, options.request).snapshot;
  MatrixFilter filter{.compiler = described.toolchain.host};
  if (described.toolchain.toolkit) {
    filter.cuda = *described.toolchain.toolkit->version;
  }
  for (const auto& gpu : items(described.described->gpus)) {
    extend(filter.capabilities, gpu.capabilities);
  }
  const auto narrowed = narrow(matrix, filter);
  emit_tables(options, matrix_tables(narrowed, matrix, options.verbose), [&] { return narrowed.to_json(); });
  return k_exit_pass;
}

}  // namespace gpu_doctor
