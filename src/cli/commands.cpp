#include "cli/commands.hpp"

#include "base/build_info.hpp"
#include "cli/help.hpp"
#include "cli/output.hpp"

namespace gpu_doctor {

std::span<const CommandRow> command_table() {
  static constexpr CommandRow k_commands[] = {
      {"check", "", "examine this machine and judge it (the default)",
       "check\ncheck --for build --arch sm_86 --std 17\ncheck --for torch --require 'memory>=16GiB'\ncheck --from "
       "snapshots/",
       true, run_check},
      {"query", "", "judge a machine that the options describe",
       "query --cuda 12.4 --host-compiler gcc-14\nquery --gpu \"GTX 1080 Ti\" --driver 580 --for torch", true,
       run_query},
      {"explain", "[FILE]", "name the cause in an error log (standard input without FILE)",
       "explain build.log\nexplain --log-only ci.log\nexplain --from node1.json job.log", true, run_explain},
      {"info", "", "print every property of every CUDA and OpenCL device",
       "info\ninfo --device 0 --verbose\ninfo --toolchains", false, run_info},
      {"recommend", "PACKAGE...", "say which build of a framework to install",
       "recommend torch torchvision\nrecommend jax --gpu V100 --driver 535 --installer uv\nrecommend torch --get "
       "index_url",
       true, run_recommend},
      {"inspect", "FILE...", "say which GPUs a program, library or wheel has code for",
       "inspect libtorch_cuda.so\ninspect kernels.whl --gpu \"RTX 4090\"", true, run_inspect},
      {"snapshot", "", "write the probed facts as JSON, for --from", "snapshot --label node1 --output node1.json",
       false, run_snapshot},
      {"diff", "A B", "show what differs between two snapshots", "diff yesterday.json today.json", false, run_diff},
      {"matrix", "", "print the compatibility tables", "matrix --cuda 12.4\nmatrix --gpu V100 --host-compiler gcc-14",
       false, run_matrix},
      {"rules", "[ID]", "list the findings, or print one's meaning, fixes and sources",
       "rules host.too-new\nrules --verbose", false, run_rules},
      {"generate", "KIND", "print the man page, or completions for bash, zsh, fish or powershell", "generate bash",
       false, run_generate},
  };
  return k_commands;
}

const CommandRow* find_command(std::string_view name) {
  const auto table = command_table();
  return find_first(table, [&](const CommandRow& it) { return it.name == name; });
}

int run_command_line(const Strings& arguments) {
  const bool asks_for_help = !arguments.empty() && arguments.front() == "help";
  const auto options = parse_options({arguments.begin() + (asks_for_help ? 1 : 0), arguments.end()});
  if (options.help || asks_for_help) {
    print(help_text(options.names_command ? find_command(options.command) : nullptr));
    return k_exit_pass;
  }
  if (options.version) {
    print(cat("gpu-doctor ", tool_version(), '\n'));
    return k_exit_pass;
  }
  return find_command(options.command)->run(options);
}

}  // namespace gpu_doctor
