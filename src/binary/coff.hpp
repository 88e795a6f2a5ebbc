#pragma once

#include "base/text.hpp"
#include "binary/bytes.hpp"

namespace gpu_doctor {

/// A Windows program or DLL (PE), or an object file (COFF, also with /bigobj).
class Coff {
 public:
  /// Whether a file that starts with these bytes (64 suffice) is one.
  static bool recognises(std::string_view start);

  explicit Coff(Bytes bytes);

  /// The sections with one of these names. A PE file keeps only the first eight characters, and so they are compared.
  std::vector<Part> sections(const Strings& names) const;
  /// The DLLs that must be there for it to load.
  Strings imports() const;

 private:
  struct Section {
    std::string name;
    std::uint64_t address;
    Bytes bytes;
  };

  void read_sections(std::string_view table, std::uint64_t names_offset);
  /// What follows an address of the loaded image, to the end of its section.
  Bytes at_address(std::uint64_t address) const;

  Bytes m_bytes;
  std::string m_optional_header;
  std::vector<Section> m_sections;
};

}  // namespace gpu_doctor
