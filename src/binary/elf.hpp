#pragma once

#include <optional>

#include "base/text.hpp"
#include "binary/bytes.hpp"

namespace gpu_doctor {

/// What the loader reads from a shared library or a program.
struct DynamicEntries {
  std::string soname;
  Strings needed;
  std::optional<std::string> rpath;
  std::optional<std::string> runpath;
};

/// An ELF file of either width and byte order.
class Elf {
 public:
  static constexpr std::string_view k_magic = "\177ELF";
  static constexpr int k_cuda_machine = 190;

  explicit Elf(Bytes bytes);

  int machine() const { return static_cast<int>(number(m_header, 18, 2)); }
  bool is_64_bit() const { return m_word == 8; }
  int abi_version() const { return m_header[8]; }
  std::uint64_t flags() const { return number(m_header, 24 + 3 * m_word, 4); }

  /// The sections with one of these names, in the file's order. It checks that every section lies inside the file.
  std::vector<Part> sections(const Strings& names) const;
  DynamicEntries dynamic_entries() const;
  /// The dynamic symbols that it defines, or those that it cannot be loaded without.
  Strings symbols(bool defined) const;

 private:
  struct Range {
    std::uint64_t type, offset, size;
    std::uint64_t address;  ///< of a segment
    std::uint64_t name;     ///< of a section
  };

  std::uint64_t number(std::string_view record, std::uint64_t offset, std::size_t width) const {
    return number_at(record, offset, width, m_big_endian);
  }
  std::vector<Range> segments() const;
  /// The sections, and the index of the one that holds their names.
  std::pair<std::vector<Range>, std::uint64_t> section_table() const;

  Bytes m_bytes;
  std::string m_header;
  std::size_t m_word = 8;
  bool m_big_endian = false;
};

}  // namespace gpu_doctor
