#pragma once

#include <string_view>

// A worker's side of the protocol. It writes lines on its private channel:
//
//   > THREAD CALL   this thread is entering a vendor call; an empty CALL says that it is in none
//   ! THREAD        this thread crashed
//   = JSON          all facts so far
//   # TEXT          progress, for a person
//   .               finished

namespace gpu_doctor {

void start_announcing();
/// `call` stays the thread's current call until the next announcement.
void announce(std::string_view call);
void publish(std::string_view json);
void report_progress(std::string_view text);
[[noreturn]] void finish_worker();

}  // namespace gpu_doctor
