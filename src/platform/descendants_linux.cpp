#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "platform/descendants.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"

namespace gpu_doctor {
namespace {

/// Whether a process is a child that we started or adopted. A shell that runs `exec gpu-doctor` hands over its own
/// children too; those are still in its session, while ours each start a new one.
bool is_stray(const std::string& pid) {
  const auto stat = read_file(cat("/proc/", pid, "/stat")).value_or("");
  const auto fields = split(stat.substr(stat.rfind(')') + 1), " ");  // state, parent, group, session, ..., start
  const auto own = read_file("/proc/self/stat").value_or("");
  const auto own_fields = split(own.substr(own.rfind(')') + 1), " ");
  constexpr std::size_t k_start = 19;
  return fields.size() > k_start && own_fields.size() > k_start && fields[1] == cat(getpid()) &&
         fields[3] != own_fields[3] && parse_integer(fields[k_start]) >= parse_integer(own_fields[k_start]);
}

bool has_children() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

}  // namespace

void adopt_orphans() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void kill_orphans() {
  const auto deadline = deadline_in(0.3);
  for (bool found = true; found && has_children() && Clock::now() < deadline;) {
    found = false;
    for (const auto& name : list_folder("/proc").value_or({})) {
      if (const auto pid = parse_integer(name); pid && is_stray(name)) {
        found = true;
        kill(static_cast<pid_t>(*pid), SIGKILL);
        waitpid(static_cast<pid_t>(*pid), nullptr, WNOHANG);
      }
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void die_with_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::string own_program() {
  return real_path("/proc/self/exe");
}

}  // namespace gpu_doctor
