#include "binary/scan.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "binary/coff.hpp"
#include "binary/elf.hpp"
#include "binary/loader_cache.hpp"
#include "support/binaries.hpp"
#include "support/scratch.hpp"

namespace gpu_doctor {
namespace {

using namespace test;
using Catch::Contains;

/// The targets, or the error.
std::string listing(std::string bytes) {
  const auto scan = scan_bytes(Bytes::of_text(std::move(bytes)));
  if (!scan) {
    return cat("error: ", scan.error().message);
  }
  auto targets = machine_code_targets(scan->code.code);
  extend(targets, ptx_targets(scan->code.code));
  return join(targets, " ");
}

Strings one_of_each_format() {
  const auto object = elf_with_code("sm_80 compute_90");
  return {fatbin("sm_80 compute_90"), object, pe_library({{".nv_fatb", fatbin("sm_80 compute_90")}}),
          static_archive({{"a.o/", object}}), zip_archive({{"a.py", "pass"}, {"lib/a.so", object}})};
}

}  // namespace

TEST_CASE("every format gives its machine code and PTX", "[binary]") {
  for (const auto& bytes : one_of_each_format()) {
    CHECK(listing(bytes) == "sm_80 compute_90");
  }
  CHECK(listing(fatbin("sm_120 sm_90a sm_100f compute_100f compute_90a")) ==
        "sm_90a sm_100f sm_120 compute_90a compute_100f");
  CHECK(listing("// made by hand\n\n.version 8.0\n.target sm_90a, debug\n") == "compute_90a");
  CHECK(listing(elf_library({})).empty());
}

TEST_CASE("containers may be padded, and are counted", "[binary]") {
  const auto section =
      fatbin("sm_80") + std::string(5000, '\0') + fatbin("sm_80") + fatbin("sm_90") + std::string(3, '\0');
  const auto scan = scan_bytes(Bytes::of_text(pe_library({{".nv_fatb", section}})));
  REQUIRE(scan);
  const auto covered = coverage(scan->code.code, {8, 6});
  CHECK(covered.total == 3);
  CHECK(covered.by_machine_code == 2);
}

TEST_CASE("relocatable code counts only until it is linked", "[binary]") {
  const NamedBytes::value_type relocatable = {"__nv_relfatbin", fatbin("sm_80 compute_80")};
  const auto object = scan_bytes(Bytes::of_text(elf_library({.sections = {relocatable}})));
  CHECK(object->code.needs_device_link);
  CHECK(listing(elf_library({.sections = {relocatable, {".nv_fatbin", fatbin("sm_80")}}})) == "sm_80");
}

TEST_CASE("archives are read in GNU and BSD form, and name a bad member", "[binary]") {
  const auto object = elf_with_code("sm_75");
  CHECK(listing(static_archive(
            {{"/", "\177ELF, but symbols"}, {"//", "a_long_name.o/\n"}, {"/0", object}, {"notes/", "odd"}})) ==
        "sm_75");
  CHECK(listing(static_archive({{"#1/4", "a.ob" + object}})) == "sm_75");
  CHECK_THAT(listing(static_archive({{"//", "a_long_name.o/\n"}, {"/0", object.substr(0, 200)}})),
             Contains("a_long_name.o: cut or corrupt"));
  CHECK_THAT(listing("!<thin>\n"), Contains("thin archive"));
}

TEST_CASE("a wheel's library is read even when it is larger than what is kept in memory", "[binary]") {
  const auto large =
      elf_library({.sections = {{".nv_fatbin", fatbin("sm_86")}, {".rodata", std::string(26 * k_mebibyte, 'x')}}});
  const auto scan =
      scan_bytes(Bytes::of_text(zip_archive({{"data.bin", "MZ by chance"}, {"empty", ""}, {"big.so", large}})));
  REQUIRE(scan);
  REQUIRE(scan->members.size() == 1);
  CHECK(scan->members[0].name == "big.so");
  CHECK(join(machine_code_targets(scan->code.code), " ") == "sm_86");
}

TEST_CASE("a wheel with a wrong checksum is corrupt", "[binary]") {
  auto wheel = zip_archive({{"a.py", "pass"}});
  for (const auto offset : {std::size_t{14}, wheel.find("PK\1\2") + 16}) {
    wheel = with_number(wheel, offset, 1, 4);
  }
  CHECK(listing(wheel) == "error: a.py: cut or corrupt: its checksum is wrong");
}

TEST_CASE("a file that is cut anywhere is an error", "[binary]") {
  for (const auto& bytes : one_of_each_format()) {
    // An archive without members is whole.
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      const auto answer = listing(bytes.substr(0, size));
      if (!answer.starts_with("error") && bytes.substr(0, size) != "!<arch>\n") {
        FAIL(size << " of " << bytes.size() << " bytes gave '" << answer << "'");
      }
    }
  }
  CHECK(listing("") == "error: it is empty");
  CHECK_THAT(listing("plain text"), Contains("it is not an ELF, PE"));
}

TEST_CASE("sizes that lie are errors", "[binary]") {
  const auto good = fatbin("sm_80");
  CHECK_THAT(listing(with_number(good, 8, UINT64_MAX, 8)), Contains("a fatbin needs"));
  CHECK_THAT(listing(with_number(good, 16 + 8, UINT64_MAX - 63, 8)), Contains("a fatbin entry needs"));
  CHECK_THAT(listing(with_number(good, 16 + 4, 0, 4)), Contains("too short"));
  CHECK_THAT(listing(with_number(good, 16 + 0x1c, 100000, 4)), Contains("names the architecture"));
  CHECK_THAT(listing(with_number(elf_with_code("sm_80"), 40, UINT64_MAX - 8, 8)), Contains("the section table needs"));
}

TEST_CASE("damage at random places gives a listing or an error", "[binary]") {
  std::mt19937 random(5);  // NOLINT(cert-msc51-cpp)
  std::size_t errors = 0;
  for (const auto& bytes : one_of_each_format()) {
    for (int round = 0; round < 300; ++round) {
      const auto damaged = with_number(bytes, random() % (bytes.size() - 4), round % 2 == 0 ? UINT32_MAX : random(), 4);
      errors += listing(damaged).starts_with("error") ? 1U : 0U;
      attempt([&] { return Elf(Bytes::of_text(damaged)).dynamic_entries(); });
      attempt([&] { return Coff(Bytes::of_text(damaged)).imports(); });
    }
  }
  CHECK(errors > 100);
}

TEST_CASE("only regular files are opened", "[binary]") {
  const Scratch scratch;
  CHECK(scan_file(scratch.path()).error().message == "it is a folder, not a file");
  CHECK_FALSE(scan_file(scratch.path("none")));
  CHECK_FALSE(scan_file("/dev/zero"));
  CHECK(scan_file(scratch.file("a b.so", elf_with_code("sm_80")))->format == "ELF");
}

TEST_CASE("what a library says to the loader is read", "[binary]") {
  const auto long_path = std::string(40000, 'p');
  const Elf elf(
      Bytes::of_text(elf_library({"liba.so.1", {"libb.so", "libc.so.6"}, "", long_path, {"offered"}, {"wanted"}})));
  const auto entries = elf.dynamic_entries();
  CHECK(entries.soname == "liba.so.1");
  CHECK(entries.needed == Strings{"libb.so", "libc.so.6"});
  CHECK_FALSE(entries.rpath);
  CHECK(entries.runpath == long_path);
  CHECK(elf.symbols(true) == Strings{"offered"});
  CHECK(elf.symbols(false) == Strings{"wanted"});
  CHECK(Coff(Bytes::of_text(pe_library({}, {"cublas64_12.dll", "KERNEL32.dll"}))).imports() ==
        Strings{"cublas64_12.dll", "KERNEL32.dll"});
}

TEST_CASE("this system's loader cache leads to its C library", "[binary]") {
  CHECK_THROWS_AS(parse_loader_cache("glibc-ld.so.cache1.1\xff\xff\xff\x7f"), BadFile);
  const auto bytes = read_file("/etc/ld.so.cache");
  if (skipped(!bytes, "there is no /etc/ld.so.cache")) {
    return;
  }
  const auto path = parse_loader_cache(*bytes).at("libc.so.6").front();
  CHECK(Elf(Bytes::of_file(path)).dynamic_entries().soname == "libc.so.6");
}

TEST_CASE("a few stray modules do not make a GPU supported", "[binary]") {
  const DeviceCode code = {{{Target{75}, Target{80}}, {}, 1377}, {{Target{70}, Target{75}}, {}, 2}};
  CHECK(coverage(code, {7, 0}).fit == Fit::no);
  CHECK(coverage(code, {7, 0}).usable() == 2);
  CHECK(coverage(code, {8, 9}).fit == Fit::machine_code);
  CHECK(coverage(code, {8, 9}).target == Target{80});
  CHECK(coverage(code, {9, 0}).fit == Fit::no);
}

}  // namespace gpu_doctor
