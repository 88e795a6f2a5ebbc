#include "binary/archive.hpp"

#include "base/text.hpp"

namespace gpu_doctor {
namespace {

constexpr std::uint64_t k_header_size = 60;

std::uint64_t decimal(std::string_view text) {
  const auto number = parse_integer(text);
  if (!number || *number < 0) {
    throw BadFile("cut or corrupt: the header of an archive member is not valid");
  }
  return static_cast<std::uint64_t>(*number);
}

}  // namespace

void for_each_archive_member(const Bytes& archive, const std::function<void(const Part&)>& visit) {
  std::string long_names;
  for (std::uint64_t at = k_archive_magic.size(); at < archive.size();) {
    const auto header = archive.read(at, k_header_size, "the header of an archive member");
    const auto size = decimal(header.ends_with("`\n") ? header.substr(48, 10) : "");
    const auto bytes = archive.part(at + k_header_size, size, "an archive member");
    at += k_header_size + size + size % 2;
    auto name = trim(std::string_view(header).substr(0, 16));
    if (name == "//") {
      long_names = bytes.read(0, size, "the archive's names");
    } else if (consume(name, "#1/")) {
      const auto length = decimal(name);
      visit({std::string(text_at(bytes.read(0, length, "a member's name"), 0)),
             bytes.part(length, size - length, "an archive member")});
    } else if (!consume(name, "/")) {
      visit({std::string(before(name, "/")), bytes});
    } else if (!name.empty() && is_digit(name[0])) {
      visit({std::string(before(text_at(long_names, decimal(name)), "/\n")), bytes});
    }
  }
}

}  // namespace gpu_doctor
