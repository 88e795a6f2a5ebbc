#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

// What the _win32 files of this folder share. No other file includes it.

namespace gpu_doctor {

std::wstring widen(std::string_view text, UINT code_page = CP_UTF8);
std::string narrow(std::wstring_view text);

/// Windows' own words for an error code.
std::string error_text(DWORD code);

struct CloseWindowsHandle {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseWindowsHandle>;

/// Null where `handle` is either of the values that mean failure.
inline Handle own_handle(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// The text from a call that takes a buffer and its size, and returns the length, or more if it did not fit.
template <class Call>
std::string text_from(Call call) {
  constexpr DWORD k_longest = 32768;
  std::wstring text(k_longest, L'\0');
  const DWORD length = call(text.data(), k_longest);
  return narrow(std::wstring_view(text).substr(0, length < k_longest ? length : 0));
}

}  // namespace gpu_doctor
