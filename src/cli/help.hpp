#pragma once

#include "cli/commands.hpp"
#include "report/table.hpp"

namespace gpu_doctor {

/// The help of one command or, for null, of the program and its default command.
std::string help_text(const CommandRow* command);

Table exit_code_table();

}  // namespace gpu_doctor
