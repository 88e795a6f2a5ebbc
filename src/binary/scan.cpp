#include "binary/scan.hpp"

#include <array>

#include "base/unicode.hpp"
#include "binary/archive.hpp"
#include "binary/coff.hpp"
#include "binary/elf.hpp"
#include "binary/zip.hpp"

namespace gpu_doctor {
namespace {

constexpr std::string_view k_linked_section = ".nv_fatbin";
constexpr std::string_view k_relocatable_section = "__nv_relfatbin";
constexpr std::size_t k_start_size = 4096;

/// Relocatable code stays in a file after its device link, but only the linked code is loaded.
void read_sections(const auto& file, FileCode& into) {
  const auto sections = file.sections({std::string(k_linked_section), std::string(k_relocatable_section)});
  const bool is_linked = find_first(sections, [](const Part& part) { return part.name == k_linked_section; });
  for (const auto& [name, bytes] : sections) {
    if (is_linked == (name == k_linked_section)) {
      read_fatbins(bytes, into);
      into.needs_device_link |= !is_linked;
    }
  }
}

/// CUDA 13 moved the mark of an `a` target from the header's flags to attribute 9 of this section. A family's cubin
/// bears no mark, and runs where a plain one does.
bool has_specific_attribute(const Elf& cubin) {
  constexpr std::uint64_t k_sized_format = 4;
  for (const auto& section : cubin.sections({".nv.compat"})) {
    const auto attributes = section.bytes.peek(0, k_start_size);
    for (std::uint64_t at = 0; at + 4 <= attributes.size(); at += 4) {
      const auto value = number_at(attributes, at + 2, 2);
      if (number_at(attributes, at, 1) == k_sized_format) {
        at += value;
      } else if (number_at(attributes, at + 1, 1) == 9) {
        return value != 0;
      }
    }
  }
  return false;
}

Target cubin_target(const Elf& cubin) {
  const bool is_old = cubin.abi_version() < 8;
  const bool is_specific = has_specific_attribute(cubin) || (cubin.flags() & (is_old ? 0x800U : 0x8U)) != 0;
  const auto number = static_cast<int>(cubin.flags() >> (is_old ? 0U : 8U) & 0xffU);
  if (number < 10) {
    throw BadFile("cut or corrupt: the cubin names no architecture");
  }
  return {number, is_specific ? 'a' : '\0'};
}

/// PTX begins with `.version` and `.target`, after comments.
std::optional<ModuleGroup> ptx_module(std::string_view start) {
  Strings words;
  for (const auto line : lines(start)) {
    extend(words, split(before(line, "//"), " \t,"));
    if (words.size() >= 4) {
      break;
    }
  }
  auto target =
      words.size() >= 4 && words[0] == ".version" && words[2] == ".target" ? Target::parse(words[3]) : std::nullopt;
  if (!target) {
    return std::nullopt;
  }
  target->is_ptx = true;
  return ModuleGroup{{*target}, Version::parse(words[1])};
}

/// These return the format, or nothing if they do not know it.
std::string read_object(const Bytes& bytes, FileCode& into) {
  const auto start = bytes.peek(0, k_start_size);
  if (start.starts_with(Elf::k_magic)) {
    const Elf elf(bytes);
    if (elf.machine() == Elf::k_cuda_machine) {
      add_module(into, {{cubin_target(elf)}});
      return "cubin";
    }
    read_sections(elf, into);
    return "ELF";
  }
  if (start.starts_with(k_fatbin_magic)) {
    read_fatbins(bytes, into);
    return "fatbin";
  }
  if (Coff::recognises(start)) {
    read_sections(Coff(bytes), into);
    return start.starts_with("MZ") ? "PE" : "COFF";
  }
  if (auto module = ptx_module(start)) {
    add_module(into, std::move(*module));
    return "PTX";
  }
  return "";
}

std::string read_object_or_archive(const Bytes& bytes, FileCode& into) {
  if (bytes.peek(0, k_archive_magic.size()) != k_archive_magic) {
    return read_object(bytes, into);
  }
  for_each_archive_member(bytes, [&](const Part& member) {
    if (const auto read = attempt([&] { return read_object(member.bytes, into); }); !read) {
      throw BadFile(cat(printable(member.name), ": ", read.error().message));
    }
  });
  return "archive";
}

/// Two bytes are all that marks a Windows file, and a data file in a wheel may begin with them by chance.
bool is_lookalike(const Part& member) {
  const auto name = lower(member.name);
  const auto has_ending = [&](std::string_view ending) { return name.ends_with(ending); };
  const std::array endings = {".dll", ".pyd", ".exe", ".obj"};
  return Coff::recognises(member.bytes.peek(0, 64)) && std::none_of(endings.begin(), endings.end(), has_ending);
}

void read_zip(const Bytes& bytes, Scan& scan) {
  for_each_zip_member(bytes, [&](const Part& member) {
    FileCode code;
    if (is_lookalike(member) || read_object_or_archive(member.bytes, code).empty() ||
        (code.code.empty() && code.lto.empty())) {
      return;
    }
    for (const auto& group : code.code) {
      add_module(scan.code, group);
    }
    for (const auto& target : code.lto) {
      add_once(scan.code.lto, target);
    }
    scan.code.needs_device_link |= code.needs_device_link;
    scan.members.push_back({to_utf8(member.name), std::move(code)});
  });
}

Scan scan(const Bytes& bytes) {
  Scan result;
  const auto start = bytes.peek(0, 8);
  if (start.starts_with(k_zip_magic)) {
    result.format = "zip";
    read_zip(bytes, result);
  } else {
    result.format = read_object_or_archive(bytes, result.code);
  }
  if (start == "!<thin>\n") {
    throw BadFile("a thin archive only names its objects; inspect those instead");
  }
  if (result.format.empty()) {
    throw BadFile(start.empty() ? "it is empty" : "it is not an ELF, PE, archive, fatbin, cubin, PTX or wheel file");
  }
  return result;
}

}  // namespace

Result<Scan> scan_bytes(const Bytes& bytes) {
  return attempt([&] { return scan(bytes); });
}

Result<Scan> scan_file(const std::string& path) {
  return attempt([&] { return scan(Bytes::of_file(path)); });
}

}  // namespace gpu_doctor
