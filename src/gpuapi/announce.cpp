#include "gpuapi/announce.hpp"

#include <atomic>
#include <mutex>

#include "platform/process.hpp"

namespace gpu_doctor {
namespace {

struct ThreadState {
  std::string name;
  std::string crash_line;  ///< made beforehand, since a crash handler must not allocate
  std::string call;
};

ThreadState& this_thread() {
  thread_local ThreadState state;
  return state;
}

void send(std::string_view line) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  write_channel(line);
}

}  // namespace

void start_announcing() {
  become_worker([] { write_channel(this_thread().crash_line); });
}

void announce(std::string_view call) {
  static std::atomic<int> threads{0};
  auto& state = this_thread();
  if (state.name.empty()) {
    state.name = cat(threads++);
    state.crash_line = cat("\n! ", state.name);
  }
  if (state.call != call) {
    state.call = call;
    send(cat("> ", state.name, ' ', call));
  }
}

void publish(std::string_view json) {
  send(cat("= ", json));
}

void report_progress(std::string_view text) {
  send(cat("# ", text));
}

void finish_worker() {
  send(".");
  exit_now(0);
}

}  // namespace gpu_doctor
