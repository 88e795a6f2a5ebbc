#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>

#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"

extern char** environ;

namespace gpu_doctor {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

std::string cpu_name() {
  const std::string name = system_names().machine;
  return name == "arm64" ? "aarch64" : name;
}

std::string kernel_release() {
  return system_names().release;
}

std::string host_name() {
  return system_names().nodename;
}

std::string user_name() {
  const auto* entry = getpwuid(geteuid());
  return entry != nullptr ? entry->pw_name : "";
}

std::string home_folder() {
  return get_variable("HOME").value_or("");
}

bool is_administrator() {
  return geteuid() == 0;
}

std::optional<std::string> glibc_version() {
#ifdef _CS_GNU_LIBC_VERSION
  std::array<char, 64> text{};
  if (confstr(_CS_GNU_LIBC_VERSION, text.data(), text.size()) > 0) {
    return std::string(after(text.data(), " "));
  }
#endif
  return std::nullopt;
}

std::optional<std::int64_t> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(limit.rlim_cur);
}

std::map<std::string, std::string> all_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    variables.emplace(before(*entry, "="), after(*entry, "="));
  }
  return variables;
}

Result<Done> try_device(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    return last_file_error();
  }
  close(descriptor);
  return Done{};
}

std::string owning_group(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    return "";
  }
  const auto* entry = getgrgid(status.st_gid);
  return entry != nullptr ? entry->gr_name : cat(status.st_gid);
}

}  // namespace gpu_doctor
