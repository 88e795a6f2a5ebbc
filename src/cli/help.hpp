#pragma once

#include "cli/commands.hpp"

namespace gpu_doctor {

/// The help of one command or, for null, of the program and its default command.
std::string help_text(const CommandRow* command);

}  // namespace gpu_doctor
