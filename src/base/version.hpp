#pragma once

#include <compare>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpu_doctor {

/// Dotted numbers that compare as numbers and keep their text ("535.104.05").
class Version {
 public:
  static constexpr std::string_view k_expected = "a version in quotes, such as \"12.4\"";

  Version() = default;
  Version(std::initializer_list<int> parts);

  /// The whole text must be dotted numbers.
  static std::optional<Version> parse(std::string_view text);
  /// The first number with a dot in a longer text.
  static std::optional<Version> find(std::string_view text);
  /// CUDA's encoding: 12040 is 12.4.
  static Version from_cuda(int number) { return {number / 1000, number % 1000 / 10}; }

  const std::string& text() const { return m_text; }
  std::size_t size() const { return m_parts.size(); }
  /// A missing part is 0.
  int operator[](std::size_t index) const { return index < size() ? m_parts[index] : 0; }
  /// The first `count` parts.
  Version prefix(std::size_t count) const;

  /// Bounds are inclusive and compare only the digits that both sides have: 11.5.2 is at most 11.5.
  bool at_least(const Version& bound) const { return compare_shared(bound) >= 0; }
  bool at_most(const Version& bound) const { return compare_shared(bound) <= 0; }
  bool matches(const Version& other) const { return compare_shared(other) == 0; }

  /// A total order, for sorting, in which missing parts are 0.
  std::strong_ordering operator<=>(const Version& other) const {
    return compare(other, std::max(size(), other.size()));
  }
  bool operator==(const Version& other) const { return (*this <=> other) == 0; }

 private:
  std::strong_ordering compare(const Version& other, std::size_t count) const;
  std::strong_ordering compare_shared(const Version& other) const {
    return compare(other, std::min(size(), other.size()));
  }

  std::vector<int> m_parts;
  std::string m_text;
};

}  // namespace gpu_doctor
