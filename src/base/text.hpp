#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpu_doctor {

using Strings = std::vector<std::string>;

namespace detail {
inline void append(std::string& out, std::string_view text) {
  out += text;
}
inline void append(std::string& out, char letter) {
  out += letter;
}
void append(std::string& out, std::integral auto number) {
  out += std::to_string(number);
}
template <class T>
requires requires(const T& value) {
  value.text();
}
void append(std::string& out, const T& value) {
  out += value.text();
}
}  // namespace detail

/// Joins strings, characters, integers and anything with a `text()` member.
template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string out;
  bool first = true;
  for (const auto& part : parts) {
    out += first ? std::string_view() : separator;
    detail::append(out, part);
    first = false;
  }
  return out;
}

/// Whether a list holds a value.
template <class Range, class T>
bool has(const Range& range, const T& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <class T>
void add_once(std::vector<T>& list, const std::type_identity_t<T>& value) {
  if (!has(list, value)) {
    list.push_back(value);
  }
}

template <class T>
void extend(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// The first element that satisfies `predicate`, or null.
template <class Range, class Predicate>
auto find_first(Range& range, Predicate predicate) -> decltype(&*std::begin(range)) {
  const auto found = std::find_if(std::begin(range), std::end(range), predicate);
  return found == std::end(range) ? nullptr : &*found;
}

inline bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}
inline bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view trim(std::string_view text);
/// ASCII letters only, whatever the locale.
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Removes `prefix` from the front of `text`, if it is there.
bool consume(std::string_view& text, std::string_view prefix);
/// What precedes the first `mark`, or all of `text`.
std::string_view before(std::string_view text, std::string_view mark);
/// What follows the first `mark`, or nothing.
std::string_view after(std::string_view text, std::string_view mark);
/// Splits at any of `separators`, and drops empty parts.
Strings split(std::string_view text, std::string_view separators);
/// The lines of `text` without their LF or CRLF. They point into `text`.
std::vector<std::string_view> lines(std::string_view text);
/// The trimmed, unquoted value on the first line of the form `KEY SEPARATOR VALUE`.
std::optional<std::string> keyed_value(std::string_view text, std::string_view key, char separator);
/// The whole text, less surrounding blanks, as a number. Base 16 allows a leading 0x.
std::optional<std::int64_t> parse_integer(std::string_view text, int base = 10);
std::optional<double> parse_decimal(std::string_view text);
std::string format_decimal(double value, int places);
std::string format_hex(std::uint64_t value, int digits);
/// "48 KiB", "79.2 GiB".
std::string format_bytes(std::int64_t bytes);
/// "1 GPU", "2 GPUs".
std::string count_of(std::size_t count, std::string_view noun);
/// Cuts to at most `limit` bytes between characters, and marks the cut.
std::string shorten(std::string_view text, std::size_t limit);
/// Up to `count` of `candidates` that are nearest to `word` by edit distance, ignoring case.
Strings nearest(std::string_view word, const Strings& candidates, std::size_t count);

}  // namespace gpu_doctor
