// Stands in for nvcc.exe, cl.exe, vswhere.exe and cmake.exe. For an argument such as --version it prints the file
// beside it that is named NAME.exe.--version, and without a match NAME.exe.default, if there is one.
//
// As nvcc it "compiles" by writing its command line and its environment to %FAKE_LOG%, and refuses a cl.exe whose
// path holds the text in NAME.exe.refuses.
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

static FILE* open_beside(const wchar_t* suffix) {
  static wchar_t path[8192];
  GetModuleFileNameW(NULL, path, 4096);
  wcsncat(wcscat(path, L"."), suffix, 200);
  return _wfopen(path, L"rb");
}

static int print_file(FILE* file) {
  for (int letter = fgetc(file); letter != EOF; letter = fgetc(file)) {
    putchar(letter);
  }
  return 0;
}

static int compile(FILE* refusal) {
  static wchar_t refused[256];
  static wchar_t compiler[4096];
  fgetws(refused, 256, refusal);
  if (SearchPathW(_wgetenv(L"PATH"), L"cl.exe", NULL, 4096, compiler, NULL) == 0) {
    puts("nvcc fatal   : Cannot find compiler 'cl.exe' in PATH");
    return 1;
  }
  FILE* log = _wgetenv(L"FAKE_LOG") != NULL ? _wfopen(_wgetenv(L"FAKE_LOG"), L"ab") : NULL;
  if (log != NULL) {
    fputws(GetCommandLineW(), log);
    fputws(L" in the prompt for ", log);
    fputws(_wgetenv(L"FAKE_PROMPT") != NULL ? _wgetenv(L"FAKE_PROMPT") : L"nothing", log);
    fputws(L"\n", log);
  }
  if (wcsstr(compiler, refused) != NULL) {
    puts("host_config.h(157): fatal error C1189: #error:  -- unsupported Microsoft Visual Studio version!");
    return 2;
  }
  return 0;
}

int wmain(int count, wchar_t** words) {
  FILE* answer = count > 1 ? open_beside(words[1]) : NULL;
  if (answer != NULL) {
    return print_file(answer);
  }
  FILE* refusal = open_beside(L"refuses");
  if (refusal != NULL) {
    return wcsstr(GetCommandLineW(), L" -o ") != NULL ? compile(refusal) : 1;
  }
  answer = open_beside(L"default");
  return answer != NULL ? print_file(answer) : 1;
}
