#include <unistd.h>

#include <csignal>

#include "platform/terminal.hpp"

namespace gpu_doctor {

Strings start_program(int argc, char** argv) {
  // `check | head -1` must still exit with its verdict.
  signal(SIGPIPE, SIG_IGN);
  return argc > 0 ? Strings(argv + 1, argv + argc) : Strings();
}

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0;
}

}  // namespace gpu_doctor
