#pragma once

#include <cstdio>

#include "base/text.hpp"

namespace gpu_doctor {

/// Prepares the standard streams for UTF-8 bytes and a reader that goes away, and returns the arguments as UTF-8,
/// without the program's name.
Strings start_program(int argc, char** argv);

/// Whether a person sees this stream, so that it may hold colour and progress.
bool is_terminal(std::FILE* stream);

}  // namespace gpu_doctor
