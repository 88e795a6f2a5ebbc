#include "logs/log_text.hpp"

#include "base/text.hpp"
#include "logs/pattern.hpp"

namespace gpu_doctor::logs {
namespace {

constexpr char k_escape = '\x1b';
constexpr std::size_t k_quote_reach = 160;
constexpr std::size_t k_prefix_limit = 120;

bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// How many bytes at the end may be the start of a character.
std::size_t unfinished_length(std::string_view bytes, Encoding encoding) {
  if (encoding == Encoding::utf8) {
    for (std::size_t count = 1; count <= std::min<std::size_t>(3, bytes.size()); ++count) {
      if (static_cast<unsigned char>(bytes[bytes.size() - count]) >= 0xC0U) {
        return count;
      }
    }
    return 0;
  }
  const auto odd = bytes.size() % 2;
  if (bytes.size() < 2) {
    return odd;
  }
  const auto high = static_cast<unsigned char>(bytes[bytes.size() - odd - (encoding == Encoding::utf16_big ? 2 : 1)]);
  return odd + ((high & 0xFCU) == 0xD8U ? 2 : 0);
}

/// Whether the next line ends in a pointer such as "   ^~~~", which nvcc, clang and Python put under source code.
bool is_underlined(std::string_view text) {
  const auto below = trim(before(after(text, "\n"), "\n"));
  const auto last_word = below.substr(below.find_last_of(" \t") + 1);
  return contains(last_word, "^") && last_word.find_first_not_of("^~") == std::string_view::npos;
}

/// A hash of the next word of a line, with its numbers made alike; 0 at the end. `line` loses the word.
std::uint32_t take_word(std::string_view& line) {
  std::uint32_t hash = 0;
  for (char last = 0; !line.empty() && line.front() != '\n';) {
    const auto folded = fold(line);
    const char key = is_digit(folded.key) ? '0' : folded.key;
    line.remove_prefix(folded.length);
    if (key != 0 && key != '[' && !(key == '0' && last == '0')) {
      hash = hash * 31 + static_cast<unsigned char>(key);
    }
    if ((key == 0 || key == '>' || key == ']') && hash != 0) {
      return hash;
    }
    last = key;
  }
  return 0;
}

}  // namespace

void LogDecoder::decode(std::string_view bytes, bool is_last, std::string& text) {
  m_waiting += bytes;
  std::string_view ready = m_waiting;
  if (!m_encoding) {
    if (ready.size() < 3 && !is_last) {
      return;
    }
    m_encoding = take_byte_order_mark(ready);
  }
  const auto unfinished = is_last ? 0 : unfinished_length(ready, *m_encoding);
  ready.remove_suffix(unfinished);
  append_without_escapes(to_utf8(ready, *m_encoding), text);
  m_waiting.erase(0, m_waiting.size() - unfinished);
}

// ECMA-48: ESC [ runs to a letter; ESC ] (titles, links) runs to BEL or ESC \. A line break ends a broken one.
void LogDecoder::append_without_escapes(std::string_view decoded, std::string& text) {
  while (!decoded.empty()) {
    if (m_escape == Escape::none) {
      const auto plain = decoded.substr(0, decoded.find(k_escape));
      text += plain;
      decoded.remove_prefix(plain.size());
      if (decoded.empty()) {
        return;
      }
    }
    const char letter = decoded.front();
    if (letter == k_escape) {
      m_escape = Escape::started;
    } else if (letter == '\n' || (m_escape != Escape::command && static_cast<unsigned char>(letter) >= 0x80U)) {
      m_escape = Escape::none;
      continue;
    } else if (m_escape == Escape::command) {
      m_escape = letter == '\a' ? Escape::none : Escape::command;
    } else if (m_escape == Escape::started && (letter == '[' || letter == ']')) {
      m_escape = letter == '[' ? Escape::control : Escape::command;
    } else if (letter >= (m_escape == Escape::control ? '@' : '0')) {
      m_escape = Escape::none;
    }
    decoded.remove_prefix(1);
  }
}

std::size_t line_start(std::string_view text, std::size_t at, std::size_t reach) {
  const auto first = at - std::min(at, reach);
  while (at > first && text[at - 1] != '\n' && text[at - 1] != '\r') {
    --at;
  }
  return at;
}

std::vector<std::size_t> prefix_ends(std::string_view text, std::size_t above, std::size_t start) {
  std::vector<std::size_t> ends;
  auto earlier = text.substr(above, k_prefix_limit);
  auto line = text.substr(start, k_prefix_limit);
  for (auto word = take_word(line); word != 0; word = take_word(line)) {
    auto other = take_word(earlier);
    while (other != word && other != 0) {
      other = take_word(earlier);
    }
    if (other == 0) {
      break;
    }
    ends.push_back(static_cast<std::size_t>(line.data() - text.data()));
  }
  return ends;
}

std::string quote_lines(std::string_view text, std::size_t start, std::size_t end) {
  auto first = line_start(text, start, k_quote_reach);
  const bool is_cut = start - first == k_quote_reach;
  while (continues_character(text[first])) {
    ++first;
  }
  const auto tail = text.substr(end, k_quote_reach + 1);
  Strings parts;
  for (const auto& line :
       split(text.substr(first, end - first + std::min(tail.find_first_of("\r\n"), tail.size())), "\r\n")) {
    if (!trim(line).empty()) {
      parts.emplace_back(trim(line));
    }
  }
  return cat(is_cut ? "..." : "", printable(shorten(join(parts, " "), end - first + k_quote_reach)));
}

bool is_in_source_listing(std::string_view text, std::size_t start) {
  const auto first = line_start(text, start, k_quote_reach);
  const auto lead = text.substr(first, start - first);
  if (contains(text.substr(first, lead.size() + 8), "#error") || contains(lead, "# error") ||
      contains(lead, "#  error") || contains(lead, "error:")) {
    return false;
  }
  if (is_underlined(text.substr(start, 4 * k_quote_reach))) {
    return true;
  }
  // gcc and clang: "  12 | code". IPython: "    12     code" and "--> 12 code". rich: "│   12 │ code".
  for (std::size_t at = 0; at < lead.size(); ++at) {
    const auto margin = lead.substr(0, at);
    if (!is_digit(lead[at]) || !(margin.ends_with("  ") || margin.ends_with("-> "))) {
      continue;
    }
    const auto rest = lead.substr(std::min(lead.find_first_not_of("0123456789", at), lead.size()));
    if (rest.starts_with(" | ") || rest.starts_with(" \u2502") ||
        (rest.starts_with("    ") && margin.find_first_not_of(" ->") == std::string_view::npos)) {
      return true;
    }
  }
  return false;
}

}  // namespace gpu_doctor::logs
