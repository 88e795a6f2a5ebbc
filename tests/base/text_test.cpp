#include "base/text.hpp"

#include <catch2/catch.hpp>

#include "base/path.hpp"
#include "base/shell.hpp"
#include "base/unicode.hpp"
#include "base/version.hpp"

namespace gpu_doctor {

using namespace std::string_view_literals;

TEST_CASE("versions compare as numbers and keep their text", "[base]") {
  CHECK(Version::parse("535.104.05")->text() == "535.104.05");
  CHECK(*Version::parse("12.10") > *Version::parse("12.9"));
  CHECK(Version{11, 5, 2}.at_most({11, 5}));
  CHECK_FALSE(Version{11, 6}.at_most({11, 5, 2}));
  CHECK(Version::find("NVIDIA UNIX x86_64 Kernel Module  535.216.03  Fri")->text() == "535.216.03");
  for (const auto* bad : {"", "12.", ".4", "12..4", "twelve", "12.4x", "-1", "99999999999"}) {
    CHECK_FALSE(Version::parse(bad));
  }
}

TEST_CASE("a byte order mark decides the encoding, and invalid bytes are replaced", "[base]") {
  CHECK(decode_file("\xEF\xBB\xBFok") == "ok");
  CHECK(decode_file("\xFF\xFEo\0\xE9\0"sv) == "o\u00E9");
  CHECK(decode_file("\xFE\xFF\0o\xD8\x3D\xDE\x00"sv) == "o\U0001F600");
  CHECK(decode_file("\xFF\xFE\x00\xD8o\0"sv) == "\uFFFDo");
  CHECK(decode_file("caf\xE9 au lait") == "caf\uFFFD au lait");
  CHECK(decode_file("cut \xE2\x82") == "cut \uFFFD");
}

TEST_CASE("control characters are spelt out", "[base]") {
  CHECK(printable("a\x1b[31m\n::error::\r") == "a\\x1b[31m\\n::error::\\x0d");
}

TEST_CASE("words are quoted for each shell", "[base]") {
  CHECK(quote("/usr/bin/g++-12") == "/usr/bin/g++-12");
  CHECK(quote("a b'$(x)") == "'a b'\\''$(x)'");
  CHECK(command_line({"C:\\Program Files\\it's.exe", "-DX=1.2"}, Shell::powershell) ==
        "& 'C:\\Program Files\\it''s.exe' '-DX=1.2'");
  CHECK(*split_words(R"(-Xcompiler "-O2 -g" C:\x\y a\ b '')") ==
        Strings{"-Xcompiler", "-O2 -g", "C:\\x\\y", "a b", ""});
  CHECK_FALSE(split_words("'open"));
}

TEST_CASE("paths of either system are read as text", "[base]") {
  CHECK(parent_path("/usr/bin/") == "/usr");
  CHECK(parent_path("/usr") == "/");
  CHECK(file_name("C:\\CUDA\\nvcc.exe") == "nvcc.exe");
  CHECK(join_path("C:\\CUDA\\", "bin/nvcc.exe") == "C:\\CUDA\\bin\\nvcc.exe");
  CHECK(is_within("/opt/cuda/lib", "/opt/cuda/"));
  CHECK_FALSE(is_within("/opt/cuda-12", "/opt/cuda"));
}

TEST_CASE("keyed values lose their quotes and line ends", "[base]") {
  CHECK(keyed_value("ID_LIKE=debian\r\nID=\"ubuntu\"\r\n", "ID", '=') == "ubuntu");
  CHECK_FALSE(keyed_value("ID_LIKE=debian\n", "ID", '='));
}

}  // namespace gpu_doctor
