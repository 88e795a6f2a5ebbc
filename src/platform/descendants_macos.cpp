#include <mach-o/dyld.h>
#include <unistd.h>

#include <thread>

#include "platform/descendants.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"

namespace gpu_doctor {

// macOS hands every orphan to launchd, so killing a child's process group is all that can be done.
void adopt_orphans() {}
void kill_orphans() {}

void die_with_parent() {
  std::thread([parent = getppid()] {
    while (getppid() == parent) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    exit_now(1);
  }).detach();
}

std::string own_program() {
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> path(size);
  _NSGetExecutablePath(path.data(), &size);
  return real_path(path.data());
}

}  // namespace gpu_doctor
