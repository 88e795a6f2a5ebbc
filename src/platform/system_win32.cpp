#include <intrin.h>

#include <array>

#include "platform/environment.hpp"
#include "platform/system.hpp"
#include "platform/win32.hpp"
#include "platform/windows.hpp"

namespace gpu_doctor {

std::string cpu_name() {
  // An x64 program on an Arm machine is told that it runs on x64, but the registry is not.
  auto machine = read_registry(R"(SYSTEM\CurrentControlSet\Control\Session Manager\Environment)");
  return upper(machine["PROCESSOR_ARCHITECTURE"].text()) == "ARM64" ? "aarch64" : "x86_64";
}

std::string kernel_release() {
  // GetVersionEx answers 6.2 to a program without a manifest.
  auto version = read_registry(R"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)");
  const auto major = version["CurrentMajorVersionNumber"].number;
  const auto release = major ? cat(*major, '.', version["CurrentMinorVersionNumber"].number.value_or(0))
                             : version["CurrentVersion"].text();
  return cat(release, '.', version["CurrentBuildNumber"].text());
}

std::string host_name() {
  return text_from([](wchar_t* buffer, DWORD size) {
    return GetComputerNameExW(ComputerNameDnsHostname, buffer, &size) != 0 ? size : 0;
  });
}

std::string user_name() {
  return text_from([](wchar_t* buffer, DWORD size) { return GetUserNameW(buffer, &size) != 0 ? size - 1 : 0; });
}

std::string home_folder() {
  return get_variable("USERPROFILE").value_or("");
}

std::string system_folder() {
  return text_from(GetSystemDirectoryW);
}

bool is_administrator() {
  HANDLE opened = nullptr;
  const auto token = own_handle(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened) != 0 ? opened : nullptr);
  TOKEN_ELEVATION elevation{};
  DWORD size = 0;
  return GetTokenInformation(token.get(), TokenElevation, &elevation, sizeof elevation, &size) != 0 &&
         elevation.TokenIsElevated != 0;
}

std::optional<std::string> glibc_version() {
  return std::nullopt;
}

std::optional<std::int64_t> address_space_limit() {
  return std::nullopt;
}

std::map<std::string, std::string> all_variables() {
  std::map<std::string, std::string> variables;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; entry != nullptr && *entry != 0; entry += std::wcslen(entry) + 1) {
    // The current folder of each drive is kept under a name that starts with =.
    const auto text = narrow(entry);
    if (const auto end = text.find('=', 1); end != std::string::npos) {
      variables.emplace(text.substr(0, end), text.substr(end + 1));
    }
  }
  FreeEnvironmentStringsW(block);
  return variables;
}

std::optional<Strings> processor_features() {
#ifdef _M_X64
  const auto has_bit = [](int leaf, std::size_t word, unsigned bit) {
    std::array<int, 4> words{};
    __cpuid(words.data(), 0);
    const bool has_leaf = words[0] >= leaf;
    __cpuidex(words.data(), leaf, 0);
    return has_leaf && (static_cast<unsigned>(words[word]) >> bit & 1U) != 0;
  };
  Strings features;
  for (const auto& [name, present] :
       {std::pair("fma", has_bit(1, 2, 12)), {"avx", has_bit(1, 2, 28)}, {"avx2", has_bit(7, 1, 5)}}) {
    features.insert(features.end(), present ? 1 : 0, name);
  }
  return features;
#else
  return std::nullopt;
#endif
}

}  // namespace gpu_doctor
