#include "base/shell.hpp"

#include <utility>

namespace gpu_doctor {
namespace {

std::string quote_powershell(std::string_view word) {
  auto text = replace_all(word, "'", "''");
  // PowerShell also ends a string at a typographic single quote.
  for (const std::string_view mark : {"\u2018", "\u2019", "\u201A", "\u201B"}) {
    text = replace_all(text, mark, cat(mark, mark));
  }
  return cat('\'', text, '\'');
}

}  // namespace

std::string quote(std::string_view word, Shell shell) {
  const std::string_view plain = shell == Shell::posix ? "_-+=./:,@%" : "_-+=./:\\";
  const bool safe = !word.empty() && std::all_of(word.begin(), word.end(), [&](char letter) {
    return is_letter(letter) || is_digit(letter) || has(plain, letter);
  });
  // PowerShell splits an unquoted -DNAME=1.2 at the dot.
  const bool splits = shell == Shell::powershell && word.starts_with('-') && word.find_first_of(".:") != word.npos;
  if (safe && !splits) {
    return std::string(word);
  }
  return shell == Shell::posix ? cat('\'', replace_all(word, "'", "'\\''"), '\'') : quote_powershell(word);
}

std::string command_line(const Strings& argv, Shell shell) {
  Strings words;
  for (const auto& word : argv) {
    words.push_back(quote(word, shell));
  }
  const bool needs_call = shell == Shell::powershell && !words.empty() && words[0].starts_with('\'');
  return cat(needs_call ? "& " : "", join(words, " "));
}

std::string set_variable(std::string_view name, const std::optional<std::string>& value, Shell shell) {
  if (shell == Shell::powershell) {
    return cat("$env:", name, " = ", value ? quote_powershell(*value) : "$null");
  }
  return value ? cat("export ", name, '=', quote(*value)) : cat("unset ", name);
}

std::optional<Strings> split_words(std::string_view text) {
  Strings words;
  bool in_word = false;
  char open_quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (open_quote == 0 && has(std::string_view(" \t\r\n"), letter)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.emplace_back();
    }
    if (letter == '\\' && open_quote != '\'' && i + 1 < text.size() && has(std::string_view(" \"'"), text[i + 1])) {
      words.back() += text[++i];
    } else if (open_quote != 0 && letter == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (letter == '"' || letter == '\'')) {
      open_quote = letter;
    } else {
      words.back() += letter;
    }
  }
  return open_quote == 0 ? std::optional(words) : std::nullopt;
}

}  // namespace gpu_doctor
