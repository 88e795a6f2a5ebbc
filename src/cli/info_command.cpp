#include "base/build_info.hpp"
#include "base/fields.hpp"
#include "cli/commands.hpp"
#include "cli/examine.hpp"
#include "cli/output.hpp"
#include "compat/names.hpp"
#include "judge/judge.hpp"
#include "report/device_info.hpp"
#include "report/render.hpp"

namespace gpu_doctor {
namespace {

/// The gravest finding of one pair by the rules alone, or null. No GPU or flag has a say.
std::optional<Finding> judge_pair(const Knowledge& knowledge, const System& system, const Toolkit& toolkit,
                                  const Compiler& compiler) {
  Case pair{{.system = system, .toolchain = {.toolkit = toolkit, .host = compiler}}, {.purposes = {"build"}}};
  pair.snapshot.system.variables = Variables();
  const auto findings = judge(knowledge, pair, {"arch.deprecated"}, WithFixes::no).findings;
  return findings.empty() || findings.front().status <= Status::note ? std::nullopt : std::optional(findings.front());
}

Table active_table(const Toolchain& toolchain) {
  Table table{"Active"};
  table.rows.push_back({"Toolkit", toolchain.toolkit
                                       ? cat(toolchain.toolkit->nvcc, ", selected by ", toolchain.toolkit_selected_by)
                                       : "none"});
  if (toolchain.host) {
    table.rows.push_back({"Host compiler", cat(toolchain.host->path, ", selected by ", toolchain.host_selected_by)});
  }
  return table;
}

void emit_toolchains(const Options& options, const Knowledge& knowledge, const Snapshot& snapshot) {
  const auto& toolchain = snapshot.toolchain;
  auto toolkits = toolchain.installed_toolkits.value_or({});
  auto compilers = toolchain.installed_compilers.value_or({});
  // The active ones come first, in the place of the same program under another name.
  if (toolchain.toolkit) {
    std::erase_if(toolkits, [&](const Toolkit& it) { return it.root == toolchain.toolkit->root; });
    toolkits.insert(toolkits.begin(), *toolchain.toolkit);
  }
  if (toolchain.host && !toolchain.host->missing) {
    std::erase_if(compilers, [&](const Compiler& it) { return it.path == toolchain.host->path; });
    compilers.insert(compilers.begin(), *toolchain.host);
  }
  Table listed{"Toolkits", {"CUDA", "kind", "nvcc"}};
  Table grid{"Host compilers under each toolkit (* is the active pair)", {"compiler"}};
  for (const auto& toolkit : toolkits) {
    grid.header.push_back(toolkit.version ? toolkit.version->text() : "unknown");
    listed.rows.push_back({grid.header.back(), toolkit.kind, toolkit.nvcc});
  }
  grid.header.emplace_back("path");
  auto pairs = Json::array();
  for (const auto& compiler : compilers) {
    grid.rows.push_back({compiler_name(compiler)});
    for (const auto& toolkit : toolkits) {
      const auto finding = judge_pair(knowledge, snapshot.system, toolkit, compiler);
      const auto status = finding ? finding->status : Status::pass;
      const bool active =
          toolchain.toolkit[&Toolkit::nvcc].is(toolkit.nvcc) && toolchain.host[&Compiler::path].is(compiler.path);
      grid.rows.back().push_back(
          cat(status_mark(status), ' ', finding ? after(finding->id, ".") : "ok", active ? " *" : ""));
      pairs.push_back({{"nvcc", toolkit.nvcc},
                       {"compiler", compiler.path},
                       {"status", status_name(status)},
                       {"finding", finding ? Json(finding->id) : Json()},
                       {"active", active}});
    }
    grid.rows.back().push_back(compiler.path);
  }
  emit_tables(options, {active_table(toolchain), listed, grid}, [&]() -> Json {
    return {{"schema_version", k_report_schema},
            {"tool_version", tool_version()},
            {"toolkits", write_json(toolkits)},
            {"compilers", write_json(compilers)},
            {"toolkit_selected_by", toolchain.toolkit_selected_by},
            {"host_selected_by", toolchain.host_selected_by},
            {"pairs", pairs}};
  });
}

}  // namespace

int run_info(const Options& options) {
  if (options.toolchains) {
    const auto knowledge = Knowledge::built_in();
    emit_toolchains(options, knowledge,
                    obtain_case(options, knowledge.matrix, {.toolchain = true, .inventory = true}).snapshot);
    return k_exit_pass;
  }
  const auto matrix = Matrix::built_in();
  const bool one_gpu = !options.request.device.empty();
  auto subject = obtain_case(options, matrix, {.gpus = true, .runtime = true, .opencl = !one_gpu});
  subject.request.device = options.request.device;
  const auto machine = derive_machine(matrix, subject);
  const auto opencl = one_gpu ? Fact<Opencl>() : subject.snapshot.opencl;
  auto tables = cuda_tables(machine, options.verbose);
  extend(tables, opencl_tables(opencl, options.verbose));
  emit_tables(options, tables, [&]() -> Json {
    return {{"schema_version", k_report_schema},
            {"tool_version", tool_version()},
            {"cuda", cuda_to_json(machine)},
            {"opencl", opencl_to_json(opencl)}};
  });
  return k_exit_pass;
}

}  // namespace gpu_doctor
