#include "base/version.hpp"

#include "base/text.hpp"

namespace gpu_doctor {

Version::Version(std::initializer_list<int> parts) : m_parts(parts), m_text(join(parts, ".")) {}

std::optional<Version> Version::parse(std::string_view text) {
  constexpr std::size_t k_most_parts = 6;
  constexpr int k_most_digits = 9;
  text = trim(text);
  Version version;
  int digits = 0;
  for (const char letter : text) {
    if (letter == '.' && digits > 0) {
      digits = 0;
      continue;
    }
    if (digits == 0) {
      version.m_parts.push_back(0);
    }
    if (!is_digit(letter) || ++digits > k_most_digits || version.size() > k_most_parts) {
      return std::nullopt;
    }
    version.m_parts.back() = version.m_parts.back() * 10 + (letter - '0');
  }
  version.m_text = text;
  return digits > 0 ? std::optional(version) : std::nullopt;
}

std::optional<Version> Version::find(std::string_view text) {
  for (auto start = text.find_first_of("0123456789"); start != std::string_view::npos;) {
    const auto end = text.find_first_not_of("0123456789.", start);
    auto run = text.substr(start, end - start);
    run = run.substr(0, run.find_last_not_of('.') + 1);
    if (auto version = parse(run); version && version->size() > 1) {
      return version;
    }
    start = text.find_first_of("0123456789", end);
  }
  return std::nullopt;
}

Version Version::prefix(std::size_t count) const {
  if (count >= size()) {
    return *this;
  }
  Version shorter = *this;
  shorter.m_parts.resize(count);
  shorter.m_text = join(shorter.m_parts, ".");
  return shorter;
}

std::strong_ordering Version::compare(const Version& other, std::size_t count) const {
  for (std::size_t i = 0; i < count; ++i) {
    if ((*this)[i] != other[i]) {
      return (*this)[i] <=> other[i];
    }
  }
  return std::strong_ordering::equal;
}

}  // namespace gpu_doctor
