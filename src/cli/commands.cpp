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
      {"snapshot", "", "write the probed facts as JSON, for --from", "snapshot --label node1 --output node1.json",
       false, run_snapshot},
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
