#include "binary/coff.hpp"

#include <array>

// The layout is that of Microsoft's "PE Format" page; the /bigobj header is ANON_OBJECT_HEADER_BIGOBJ of winnt.h.

namespace gpu_doctor {
namespace {

using namespace std::string_view_literals;

constexpr std::array<std::uint64_t, 3> k_machines = {0x14c, 0x8664, 0xaa64};
constexpr std::uint64_t k_section_size = 40;
constexpr std::uint64_t k_most_sections = 400'000;
constexpr std::size_t k_short_name = 8;
constexpr std::size_t k_import_limit = 1000;

bool is_big_object(std::string_view start) {
  return start.size() >= 56 && start.starts_with("\0\0\xff\xff"sv) && start.substr(12, 4) == "\xc7\xa1\xba\xd1";
}

}  // namespace

bool Coff::recognises(std::string_view start) {
  return start.starts_with("MZ") || is_big_object(start) ||
         (start.size() >= 20 && has(k_machines, number_at(start, 0, 2)) && number_at(start, 16, 2) == 0);
}

Coff::Coff(Bytes bytes) : m_bytes(std::move(bytes)) {
  const auto start = m_bytes.peek(0, 64);
  if (is_big_object(start)) {
    read_sections(m_bytes.read(56, number_at(start, 44, 4) * k_section_size, "the section table"),
                  number_at(start, 48, 4) + number_at(start, 52, 4) * 20);
    return;
  }
  std::uint64_t at = 0;
  if (start.starts_with("MZ")) {
    at = number_at(start, 60, 4) + 4;
    if (m_bytes.read(at - 4, 4, "the PE signature") != "PE\0\0"sv) {
      throw BadFile("cut or corrupt: the PE signature is missing");
    }
  }
  const auto header = m_bytes.read(at, 20, "the COFF header");
  m_optional_header = m_bytes.read(at + 20, number_at(header, 16, 2), "the PE header");
  read_sections(
      m_bytes.read(at + 20 + m_optional_header.size(), number_at(header, 2, 2) * k_section_size, "the section table"),
      number_at(header, 8, 4) + number_at(header, 12, 4) * 18);
}

void Coff::read_sections(std::string_view table, std::uint64_t names_offset) {
  if (table.size() / k_section_size > k_most_sections) {
    throw BadFile("cut or corrupt: the section table is not valid");
  }
  for (; !table.empty(); table.remove_prefix(k_section_size)) {
    std::string name(text_at(table.substr(0, k_short_name), 0));
    if (const auto index = name.starts_with('/') ? parse_integer(name.substr(1)) : std::nullopt) {
      name = text_at(m_bytes.peek(names_offset + static_cast<std::uint64_t>(*index), k_short_name), 0);
    }
    const auto offset = number_at(table, 20, 4);
    if (offset == 0) {
      continue;
    }
    auto bytes = m_bytes.part(offset, number_at(table, 16, 4), "a section");
    // In an image, the stored size includes padding.
    if (const auto used = number_at(table, 8, 4); !m_optional_header.empty() && used != 0 && used < bytes.size()) {
      bytes = bytes.part(0, used, "a section");
    }
    m_sections.push_back({std::move(name), number_at(table, 12, 4), std::move(bytes)});
  }
}

std::vector<Part> Coff::sections(const Strings& names) const {
  std::vector<Part> result;
  std::uint64_t total = 0;
  for (const auto& section : m_sections) {
    const auto* name =
        find_first(names, [&](const std::string& full) { return full.substr(0, k_short_name) == section.name; });
    if (name != nullptr) {
      result.push_back({*name, section.bytes});
      total += section.bytes.size();
    }
  }
  if (total > m_bytes.size()) {
    throw BadFile("cut or corrupt: two sections overlap");
  }
  return result;
}

Bytes Coff::at_address(std::uint64_t address) const {
  for (const auto& section : m_sections) {
    if (const auto offset = address - section.address; address >= section.address && offset < section.bytes.size()) {
      return section.bytes.part(offset, section.bytes.size() - offset, "a section");
    }
  }
  throw BadFile("cut or corrupt: an import lies outside every section");
}

Strings Coff::imports() const {
  constexpr std::uint64_t k_64_bit = 0x20b;
  const auto address = number_at(m_optional_header, number_at(m_optional_header, 0, 2) == k_64_bit ? 120 : 104, 4);
  if (address == 0) {
    return {};
  }
  const auto table = at_address(address);
  Strings result;
  while (const auto name = number_at(table.read(result.size() * 20, 20, "the import table"), 12, 4)) {
    if (result.size() == k_import_limit) {
      throw BadFile("cut or corrupt: the import table has no end");
    }
    result.emplace_back(text_at(at_address(name).peek(0, 260), 0));
  }
  return result;
}

}  // namespace gpu_doctor
