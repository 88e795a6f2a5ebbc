#include "base/text.hpp"
#include "platform/win32.hpp"

namespace gpu_doctor {

std::wstring widen(std::string_view text, UINT code_page) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(static_cast<std::size_t>(MultiByteToWideChar(code_page, 0, text.data(), size, wide.data(), size)));
  return wide;
}

std::string narrow(std::wstring_view text) {
  const auto size = static_cast<int>(text.size());
  std::string bytes(text.size() * 3, '\0');
  bytes.resize(static_cast<std::size_t>(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), size, bytes.data(), size * 3, nullptr, nullptr)));
  return bytes;
}

std::string error_text(DWORD code) {
  const auto text = text_from([&](wchar_t* buffer, DWORD size) {
    return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0, buffer,
                          size / 2, nullptr);
  });
  auto words = trim(text);
  words.remove_suffix(words.ends_with('.') ? 1 : 0);
  return cat(replace_all(words, "%1", "it"), words.empty() ? "" : " ", "(error ", code, ')');
}

}  // namespace gpu_doctor
