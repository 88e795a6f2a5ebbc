#include "base/path.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/library.hpp"
#include "platform/win32.hpp"

namespace gpu_doctor {
namespace {

constexpr DWORD k_safe_search = LOAD_LIBRARY_SEARCH_SYSTEM32 | LOAD_LIBRARY_SEARCH_USER_DIRS;

/// System32, then PATH. Never the current folder or this program's, which may be a checkout or Downloads.
Strings search_folders() {
  auto folders = split_search_path(get_variable("PATH").value_or(""));
  std::erase_if(folders, [](const std::string& it) {
    return !it.starts_with(R"(\\)") && (it.size() < 3 || it[1] != ':' || !has_separator(it.substr(2, 1)));
  });
  folders.insert(folders.begin(), text_from(GetSystemDirectoryW));
  return folders;
}

/// The same folders hold for what a library needs, and for what it loads later.
bool restrict_search() {
  for (const auto& folder : search_folders()) {
    AddDllDirectory(widen(folder).c_str());
  }
  return SetDefaultDllDirectories(k_safe_search) != 0;
}

}  // namespace

Result<Library> Library::open(const std::string& name) {
  [[maybe_unused]] static const bool restricted = restrict_search();
  for (const auto& folder : has_separator(name) ? Strings{""} : search_folders()) {
    const auto path = absolute_path(join_path(folder, name));
    if (!is_file(path)) {
      continue;
    }
    // NVRTC loads its builtins by their bare name.
    AddDllDirectory(widen(parent_path(path)).c_str());
    if (HMODULE module =
            LoadLibraryExW(widen(path).c_str(), nullptr, k_safe_search | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR)) {
      return Library(module);
    }
    const DWORD code = GetLastError();
    return Error{cat(path, ": ", code == ERROR_MOD_NOT_FOUND ? "a DLL that it needs is missing" : error_text(code))};
  }
  return Error{cat(name, ": no such file", has_separator(name) ? "" : " in System32 or on PATH"),
               Error::Kind::not_found};
}

void* Library::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(m_handle), name));
}

std::string Library::path() const {
  return text_from(
      [&](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(static_cast<HMODULE>(m_handle), buffer, size); });
}

}  // namespace gpu_doctor
