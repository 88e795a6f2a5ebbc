#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/unicode.hpp"

namespace gpu_doctor::logs {

/// Turns a log's bytes, in pieces of any size, into UTF-8 without terminal escape sequences.
class LogDecoder {
 public:
  /// Appends to `text`. A character that the piece cuts waits for the next one, unless this is the last.
  void decode(std::string_view bytes, bool is_last, std::string& text);

 private:
  enum class Escape { none, started, control, command };

  void append_without_escapes(std::string_view decoded, std::string& text);

  std::string m_waiting;
  std::optional<Encoding> m_encoding;
  Escape m_escape = Escape::none;
};

/// The line or lines that hold `text[start, end)`, as one printable line that is cut around them if it is long.
std::string quote_lines(std::string_view text, std::size_t start, std::size_t end);

/// Whether `text[start]` lies in a numbered or underlined line of source code, as compilers and Python show around an
/// error. An #error directive does not count, since its text is the message.
bool is_in_source_listing(std::string_view text, std::size_t start);

/// The end of each word in the prefix of the line at `start`. A prefix, such as a time stamp, is made of the words that
/// also stand early in the line at `above`, whatever their numbers.
std::vector<std::size_t> prefix_ends(std::string_view text, std::size_t above, std::size_t start);

/// Where the line that holds `text[at]` starts, or `at - reach` if that is later.
std::size_t line_start(std::string_view text, std::size_t at, std::size_t reach);

}  // namespace gpu_doctor::logs
