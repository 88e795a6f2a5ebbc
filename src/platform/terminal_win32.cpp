#include <fcntl.h>
#include <io.h>

#include <cstdlib>

#include "platform/terminal.hpp"
#include "platform/win32.hpp"

// After windows.h, which it needs.
#include <shellapi.h>

namespace gpu_doctor {
namespace {

HANDLE handle_of(std::FILE* stream) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
}

/// The console outlives this program, so it gets its settings back.
class ConsoleSettings {
 public:
  ConsoleSettings() {
    for (auto* stream : {stdout, stderr}) {
      if (m_console == nullptr && GetConsoleMode(handle_of(stream), &m_mode) != 0) {
        m_console = handle_of(stream);
        SetConsoleOutputCP(CP_UTF8);
        SetConsoleMode(m_console, m_mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
      }
    }
  }
  ConsoleSettings(const ConsoleSettings&) = delete;
  ConsoleSettings& operator=(const ConsoleSettings&) = delete;
  ~ConsoleSettings() {
    std::fflush(stdout);
    restore();
  }

  void restore() const {
    if (m_console != nullptr) {
      SetConsoleOutputCP(m_code_page);
      SetConsoleMode(m_console, m_mode);
    }
  }

 private:
  HANDLE m_console = nullptr;
  DWORD m_mode = 0;
  UINT m_code_page = GetConsoleOutputCP();
};

const ConsoleSettings& console_settings() {
  static const ConsoleSettings settings;
  return settings;
}

BOOL WINAPI restore_console(DWORD /*event*/) {
  console_settings().restore();
  return FALSE;
}

}  // namespace

Strings start_program(int /*argc*/, char** /*argv*/) {
  // Children inherit this, so none of them waits in a dialog about a crash or a missing DLL.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  for (auto* stream : {stdin, stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);
  }
  console_settings();
  SetConsoleCtrlHandler(restore_console, TRUE);

  // main's own arguments have lost every letter outside the code page.
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  Strings arguments;
  for (int i = 1; i < count; ++i) {
    arguments.push_back(narrow(words[i]));
  }
  LocalFree(words);
  return arguments;
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0 && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace gpu_doctor
