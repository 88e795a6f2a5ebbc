#pragma once

// The fake vendor libraries are steered by FAKE_GPU, a list of KEY=VALUE. A key may end in a device's number, as in
// context1=46. A key that names a call gives its error code, or one of the misbehaviours in `answer`.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace fake {

inline std::string text(const std::string& key, const std::string& fallback = "") {
  const char* value = std::getenv("FAKE_GPU");
  const std::string all = std::string(" ") + (value != nullptr ? value : "") + " ";
  const auto at = all.find(" " + key + "=");
  if (at == std::string::npos) {
    return fallback;
  }
  const auto start = at + key.size() + 2;
  return all.substr(start, all.find(' ', start) - start);
}

inline int number(const std::string& key, int fallback = 0) {
  return std::atoi(text(key, std::to_string(fallback)).c_str());
}

inline int number_for(int device, const std::string& key, int fallback = 0) {
  return number(key + std::to_string(device), number(key, fallback));
}

[[noreturn]] inline void hang() {
  for (int signal_number = 1; signal_number < 32; ++signal_number) {
    std::signal(signal_number, SIG_IGN);
  }
  // The tests look for what is left behind by this id.
  if (std::FILE* file = std::fopen(text("pids").c_str(), "a")) {
    std::fprintf(file, "%d\n", getpid());
    std::fclose(file);
  }
  for (;;) {
    pause();
  }
}

inline int answer(const std::string& call) {
  const auto what = text(call, "0");
  usleep(static_cast<unsigned>(number(call + "_ms")) * 1000);
  if (what == "fork" && fork() == 0) {
    setsid();
  }
  if (what == "hang" || what == "fork") {
    hang();
  } else if (what == "segfault") {
    std::raise(SIGSEGV);
  } else if (what == "exit") {
    _exit(0);
  } else if (what == "flood") {
    const std::string noise(1 << 16, '\xFF');
    while (write(1, noise.data(), noise.size()) > 0 && write(2, noise.data(), noise.size()) > 0) {
    }
  }
  return std::atoi(what.c_str());
}

}  // namespace fake
