#include "binary/fatbin.hpp"

#include "base/text.hpp"

// NVIDIA does not document this layout. docs/inspect.md describes it, and tests compare it with cuobjdump.

namespace gpu_doctor {
namespace {

enum Kind : std::uint64_t { k_ptx = 1, k_cubin = 2, k_lto = 8 };
enum Flag : std::uint64_t { k_architecture_specific = 0x100000, k_family_specific = 0x200000 };

constexpr std::uint64_t k_container_header_size = 16;
constexpr std::uint64_t k_entry_header_size = 48;
constexpr std::size_t k_target_limit = 256;
constexpr std::size_t k_group_limit = 1000;

Target entry_target(std::string_view header) {
  const auto number = number_at(header, 0x1c, 4);
  if (number < 10 || number > 999) {
    throw BadFile(cat("cut or corrupt: a fatbin entry names the architecture ", number));
  }
  const auto flags = number_at(header, 0x28, 8);
  const char suffix = (flags & k_architecture_specific) != 0 ? 'a' : (flags & k_family_specific) != 0 ? 'f' : '\0';
  return {static_cast<int>(number), suffix, number_at(header, 0, 2) == k_ptx};
}

void read_container(const Bytes& entries, FileCode& into) {
  ModuleGroup group;
  for (std::uint64_t at = 0; at < entries.size();) {
    const auto header = entries.read(at, k_entry_header_size, "a fatbin entry");
    const auto header_size = number_at(header, 4, 4);
    if (header_size < k_entry_header_size) {
      throw BadFile("cut or corrupt: the header of a fatbin entry is too short");
    }
    at += header_size + entries.part(at + header_size, number_at(header, 8, 8), "a fatbin entry").size();
    const auto kind = number_at(header, 0, 2);
    if (kind == k_ptx || kind == k_cubin || kind == k_lto) {
      add_once(kind == k_lto ? into.lto : group.targets, entry_target(header));
    }
    if (kind == k_ptx) {
      const Version isa{static_cast<int>(number_at(header, 0x1a, 2)), static_cast<int>(number_at(header, 0x18, 2))};
      group.ptx_isa = std::max(group.ptx_isa, std::optional(isa));
    }
    if (group.targets.size() + into.lto.size() > k_target_limit) {
      throw BadFile(cat("cut or corrupt: a fatbin has more than ", k_target_limit, " targets"));
    }
  }
  add_module(into, std::move(group));
}

/// Linkers align containers with zero bytes.
std::uint64_t skip_padding(const Bytes& bytes, std::uint64_t at) {
  for (std::uint64_t step = 16; at < bytes.size(); step = std::min<std::uint64_t>(step * 4, 65536)) {
    const auto block = bytes.peek(at, step);
    if (const auto first = block.find_first_not_of('\0'); first != std::string::npos) {
      return at + first;
    }
    at += block.size();
  }
  return at;
}

}  // namespace

void add_module(FileCode& into, ModuleGroup group) {
  add_modules(into.code, std::move(group));
  if (into.code.size() > k_group_limit) {
    throw BadFile(cat("cut or corrupt: it has more than ", k_group_limit, " different lists of targets"));
  }
}

void read_fatbins(const Bytes& bytes, FileCode& into) {
  for (auto at = skip_padding(bytes, 0); at < bytes.size(); at = skip_padding(bytes, at)) {
    const auto header = bytes.read(at, k_container_header_size, "a fatbin header");
    const auto header_size = number_at(header, 6, 2);
    if (!header.starts_with(k_fatbin_magic) || header_size < k_container_header_size) {
      throw BadFile(cat("cut or corrupt: no fatbin header at offset ", at, " of the device code"));
    }
    const auto entries = bytes.part(at + header_size, number_at(header, 8, 8), "a fatbin");
    read_container(entries, into);
    at += header_size + entries.size();
  }
}

}  // namespace gpu_doctor
