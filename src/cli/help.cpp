#include "cli/help.hpp"

#include "cli/option_table.hpp"

namespace gpu_doctor {

Table exit_code_table() {
  return {"Exit codes",
          {},
          {{"0", "pass, or only warnings"},
           {"1", "fail"},
           {"2", "bad usage or unreadable input"},
           {"3", "nothing failed, but something could not be decided"}}};
}

std::string help_text(const CommandRow* command) {
  Table commands{"Commands"};
  Table examples{"Examples"};
  for (const auto& row : command_table()) {
    commands.rows.push_back({cat(row.name, ' ', row.operands), std::string(row.summary)});
    for (const auto line : lines(command == nullptr ? before(row.examples, "\n")
                                 : &row == command  ? row.examples
                                                    : "")) {
      examples.rows.push_back({cat("gpu-doctor ", line)});
    }
  }
  Table options{command != nullptr ? "Options" : "Options of check (gpu-doctor COMMAND --help has each command's)"};
  for (const auto& row : option_table()) {
    if (row.serves(command != nullptr ? command->name : "check")) {
      options.rows.push_back({cat(row.letter != 0 ? cat('-', row.letter, ", ") : "", "--", row.name, ' ', row.value),
                              std::string(row.help)});
    }
  }
  const auto codes = exit_code_table();
  if (command == nullptr) {
    return cat("gpu-doctor says whether this machine can build and run GPU code, and what to fix.\n\n",
               "Usage: gpu-doctor [COMMAND] [OPTIONS]\n\n",
               render_tables({commands, examples, options, codes}, Format::text, {}));
  }
  return cat(
      "Usage: gpu-doctor ", command->name, " [OPTIONS]", command->operands.empty() ? "" : " ", command->operands,
      "\n  ", command->summary, "\n\n",
      render_tables(command->judges ? Tables{examples, options, codes} : Tables{examples, options}, Format::text, {}));
}

}  // namespace gpu_doctor
