#include "probes/opencl_values.hpp"

#include <cstring>

#include "base/unicode.hpp"
#include "probes/cuda.hpp"

namespace gpu_doctor {
namespace {

/// OpenCL's integers are 32 or 64 bits wide, in the host's byte order, and every supported host is little-endian.
std::uint64_t integer(std::string_view bytes) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

std::string text(std::string_view bytes) {
  return to_utf8(trim(bytes.substr(0, bytes.find('\0'))));
}

template <class Describe>
Strings each(std::string_view bytes, std::size_t size, Describe describe) {
  Strings parts;
  for (; !bytes.empty(); bytes.remove_prefix(std::min(size, bytes.size()))) {
    parts.push_back(describe(bytes.substr(0, size)));
  }
  return parts;
}

std::string flag_names(const OpenclNames& names, std::uint64_t bits) {
  Strings set;
  for (const auto& word : split(names.words, " ")) {
    set.insert(set.end(), bits & 1U, cat(names.prefix, word));
    bits >>= 1U;
  }
  return join(set, " | ");
}

std::string choice_name(const OpenclNames& names, std::uint64_t value) {
  const auto words = split(names.words, " ");
  const auto index = value - names.first;
  return index < words.size() ? cat(names.prefix, words[index])
         : value == 0         ? "CL_NONE"
                              : cat("0x", format_hex(value, 1));
}

}  // namespace

std::string opencl_value_text(const OpenclProperty& property, std::string_view bytes) {
  using Kind = OpenclProperty::Kind;
  constexpr std::size_t k_named_version_size = 4 + 64;
  const auto word = [&](std::size_t index) {
    return static_cast<unsigned>(integer(bytes.substr(std::min(4 * index, bytes.size()), 4)));
  };
  switch (property.kind) {
    case Kind::number:
    case Kind::bytes:
      return cat(integer(bytes));
    case Kind::hex:
      return cat("0x", format_hex(integer(bytes), 1));
    case Kind::truth:
      return integer(bytes) != 0 ? "CL_TRUE" : "CL_FALSE";
    case Kind::sizes:
      return join(each(bytes, sizeof(std::size_t), [](std::string_view it) { return cat(integer(it)); }), " ");
    case Kind::flags:
      return flag_names(property.names, integer(bytes));
    case Kind::choices:
      return join(each(bytes, sizeof(std::intptr_t),
                       [&](std::string_view it) { return choice_name(property.names, integer(it)); }),
                  " | ");
    case Kind::named_versions:
      return join(each(bytes, k_named_version_size,
                       [](std::string_view it) {
                         return cat(text(it.substr(std::min<std::size_t>(4, it.size()))), ":0x",
                                    format_hex(integer(it.substr(0, 4)), 1));
                       }),
                  " ");
    case Kind::uuid:
      return uuid_text(bytes);
    case Kind::pci_address:
      return pci_address(word(0), word(1), word(2), word(3));
    case Kind::text:
      break;
  }
  return text(bytes);
}

}  // namespace gpu_doctor
