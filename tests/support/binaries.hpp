#pragma once

#include "base/text.hpp"

// Writes small binary files with the layout of real ones.

namespace gpu_doctor::test {

using NamedBytes = std::vector<std::pair<std::string, std::string>>;

/// One fatbin container with an entry for each of the blank-separated targets. Its PTX is of ISA 8.4.
std::string fatbin(std::string_view targets);

/// What a shared library says to the loader.
struct LibraryParts {
  std::string soname;
  Strings needed;
  std::string rpath;
  std::string runpath;
  Strings defines;
  Strings uses;
  NamedBytes sections;
};

/// An ELF library for the processor that the tests run on, as far as its header says.
std::string elf_library(const LibraryParts& parts);
/// One whose only module has these targets.
std::string elf_with_code(std::string_view targets);
std::string pe_library(const NamedBytes& sections, const Strings& imports = {});
std::string static_archive(const NamedBytes& members);
/// Deflated, by minizip.
std::string zip_archive(const NamedBytes& members);

/// `bytes` with a little-endian number written over a part.
std::string with_number(std::string bytes, std::size_t offset, std::uint64_t value, std::size_t width);

}  // namespace gpu_doctor::test
