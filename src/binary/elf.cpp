#include "binary/elf.hpp"

#include <array>

// The layout is that of the System V ABI, chapters 4 and 5. Offsets are written in words where the two widths differ
// only by them.

namespace gpu_doctor {
namespace {

enum SegmentType : std::uint64_t { k_load = 1, k_dynamic = 2 };
enum SectionType : std::uint64_t { k_unused = 0, k_no_bits = 8 };
enum Tag : std::uint64_t { k_end = 0, k_needed = 1, k_strings = 5, k_soname = 14, k_rpath = 15, k_runpath = 29 };

constexpr std::uint64_t k_extended_index = 0xffff;
constexpr std::uint64_t k_section_limit = 400'000;
constexpr std::size_t k_needed_limit = 1000;

}  // namespace

Elf::Elf(Bytes bytes) : m_bytes(std::move(bytes)), m_header(m_bytes.read(0, 16, "the ELF header")) {
  if (!m_header.starts_with(k_magic) || !has(std::array{1, 2}, m_header[4]) || !has(std::array{1, 2}, m_header[5])) {
    throw BadFile("cut or corrupt: the ELF header is not valid");
  }
  m_word = m_header[4] == 2 ? 8 : 4;
  m_big_endian = m_header[5] == 2;
  m_header = m_bytes.read(0, 40 + 3 * m_word, "the ELF header");
}

std::vector<Elf::Range> Elf::segments() const {
  const auto count = number(m_header, 32 + 3 * m_word, 2);
  const std::uint64_t size = is_64_bit() ? 56 : 32;
  const auto table = m_bytes.read(number(m_header, 24 + m_word, m_word), count * size, "the segment table");
  std::vector<Range> result;
  for (std::uint64_t at = 0; at < table.size(); at += size) {
    result.push_back({.type = number(table, at, 4),
                      .offset = number(table, at + m_word, m_word),
                      .size = number(table, at + 4 * m_word, m_word),
                      .address = number(table, at + 2 * m_word, m_word)});
  }
  return result;
}

std::pair<std::vector<Elf::Range>, std::uint64_t> Elf::section_table() const {
  const auto start = number(m_header, 24 + 2 * m_word, m_word);
  if (start == 0) {
    return {};
  }
  const std::uint64_t size = 16 + 6 * m_word;
  auto count = number(m_header, 36 + 3 * m_word, 2);
  auto names = number(m_header, 38 + 3 * m_word, 2);
  // Numbers that do not fit the file header stand in the first section's.
  const auto first = m_bytes.read(start, size, "the section table");
  count = count == 0 ? number(first, 8 + 3 * m_word, m_word) : count;
  names = names == k_extended_index ? number(first, 8 + 4 * m_word, 4) : names;
  if (number(m_header, 34 + 3 * m_word, 2) != size || count > k_section_limit || names >= count) {
    throw BadFile("cut or corrupt: the section table is not valid");
  }
  const auto table = m_bytes.read(start, count * size, "the section table");
  std::vector<Range> result;
  for (std::uint64_t at = 0; at < table.size(); at += size) {
    result.push_back({.type = number(table, at + 4, 4),
                      .offset = number(table, at + 8 + 2 * m_word, m_word),
                      .size = number(table, at + 8 + 3 * m_word, m_word),
                      .name = number(table, at, 4)});
  }
  return {result, names};
}

std::vector<Part> Elf::sections(const Strings& names) const {
  auto [table, names_index] = section_table();
  if (table.empty()) {
    for (const auto& segment : segments()) {
      m_bytes.part(segment.offset, segment.size, "a segment");
    }
    return {};
  }
  const auto all_names = m_bytes.read(table[names_index].offset, table[names_index].size, "the section names");
  std::sort(table.begin(), table.end(),
            [](const Range& left, const Range& right) { return left.offset < right.offset; });
  std::vector<Part> result;
  std::uint64_t end = 0;
  for (const auto& section : table) {
    // A cubin's shared memory has a size but no bytes, under types of NVIDIA's own.
    const auto name = text_at(all_names, section.name);
    if (section.type == k_unused || section.type == k_no_bits || (machine() == k_cuda_machine && !has(names, name))) {
      continue;
    }
    auto bytes = m_bytes.part(section.offset, section.size, "a section");
    if (has(names, name) && section.size > 0) {
      if (section.offset < std::exchange(end, section.offset + section.size)) {
        throw BadFile("cut or corrupt: two sections overlap");
      }
      result.push_back({std::string(name), std::move(bytes)});
    }
  }
  return result;
}

DynamicEntries Elf::dynamic_entries() const {
  const auto all = segments();
  const auto* dynamic = find_first(all, [](const Range& segment) { return segment.type == k_dynamic; });
  if (dynamic == nullptr) {
    return {};
  }
  const auto table = m_bytes.read(dynamic->offset, dynamic->size, "the dynamic segment");
  std::vector<std::pair<std::uint64_t, std::uint64_t>> entries;
  std::uint64_t strings = 0;
  for (std::size_t at = 0; at + 2 * m_word <= table.size() && number(table, at, m_word) != k_end; at += 2 * m_word) {
    const auto tag = number(table, at, m_word);
    const auto value = number(table, at + m_word, m_word);
    strings = tag == k_strings ? value : strings;
    if (tag == k_needed || tag == k_soname || tag == k_rpath || tag == k_runpath) {
      entries.emplace_back(tag, value);
    }
  }
  const auto* holder = find_first(all, [&](const Range& segment) {
    return segment.type == k_load && strings >= segment.address && strings - segment.address < segment.size;
  });
  if (holder == nullptr || entries.size() > k_needed_limit) {
    throw BadFile("cut or corrupt: the dynamic segment is not valid");
  }
  const auto segment = m_bytes.part(holder->offset, holder->size, "a segment");
  DynamicEntries result;
  for (const auto& [tag, value] : entries) {
    auto text = segment.text_at(strings - holder->address + value, "a dynamic entry");
    if (tag == k_needed) {
      result.needed.push_back(shorten(text, 4096));
    } else if (tag == k_soname) {
      result.soname = std::move(text);
    } else {
      (tag == k_rpath ? result.rpath : result.runpath) = std::move(text);
    }
  }
  return result;
}

Strings Elf::symbols(bool defined) const {
  std::string table;
  std::string names;
  for (const auto& [name, bytes] : sections({".dynsym", ".dynstr"})) {
    (name == ".dynsym" ? table : names) = bytes.read(0, bytes.size(), name);
  }
  constexpr std::uint64_t k_global = 1;
  const std::size_t size = is_64_bit() ? 24 : 16;
  const std::size_t info = is_64_bit() ? 4 : 12;
  Strings result;
  std::size_t total = 0;
  for (std::size_t at = size; at + size <= table.size(); at += size) {
    const bool has_section = number(table, at + info + 2, 2) != 0;
    if (defined ? has_section : !has_section && number(table, at + info, 1) >> 4U == k_global) {
      total += result.emplace_back(text_at(names, number(table, at, 4))).size();
    }
    if (total > Bytes::k_read_limit) {
      throw BadFile(cat("its symbols are larger than the limit of ", format_bytes(Bytes::k_read_limit)));
    }
  }
  return result;
}

}  // namespace gpu_doctor
