#include "facts/redaction.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace gpu_doctor {
namespace {

constexpr auto k_end = std::string_view::npos;

/// Default accounts and host names identify nobody, and facts are made of the same words.
constexpr std::array<std::string_view, 24> k_common_words = {
    "root",  "user", "admin", "nvidia", "cuda",  "gpu", "ubuntu", "debian", "fedora", "centos", "rocky", "localhost",
    "linux", "gcc",  "clang", "python", "conda", "usr", "opt",    "lib",    "bin",    "dev",    "torch", "windows"};

bool is_word_letter(char letter) {
  return is_letter(letter) || is_digit(letter);
}

std::string replace_word(std::string_view text, std::string_view word, std::string_view with) {
  const auto folded = lower(text);
  const auto wanted = lower(word);
  std::string out;
  std::size_t copied = 0;
  for (auto at = word.empty() ? k_end : folded.find(wanted); at != k_end; at = folded.find(wanted, at + 1)) {
    const auto end = at + word.size();
    const bool starts = at == 0 || !is_word_letter(word.front()) || !is_word_letter(text[at - 1]);
    if (at >= copied && starts && (end == text.size() || !is_word_letter(text[end]))) {
      out.append(text.substr(copied, at - copied)).append(with);
      copied = end;
    }
  }
  return out.append(text.substr(copied));
}

/// Replaces what follows each `mark`, up to one of `stops`, if `applies(text before the mark, that part, the rest)`.
template <class Applies>
std::string replace_after(std::string_view text, std::string_view mark, std::string_view stops, std::string_view with,
                          Applies applies) {
  std::string out;
  while (contains(text, mark)) {
    const auto head = before(text, mark);
    out.append(head).append(mark);
    text = after(text, mark);
    const auto part = text.substr(0, text.substr(0, 4096).find_first_of(stops));
    if (!part.empty() && applies(head, part, text.substr(part.size()))) {
      out += with;
      text.remove_prefix(part.size());
    }
  }
  return out.append(text);
}

std::string cut_uuids(std::string_view text) {
  constexpr std::string_view k_digits = "0123456789abcdefABCDEF-";
  constexpr std::size_t k_kept = 8;
  std::string out;
  while (!text.empty()) {
    const auto run = text.substr(0, std::max<std::size_t>(text.find_first_not_of(k_digits), 1));
    const auto dash = run.starts_with('-') ? std::size_t{1} : 0;
    const bool marked = out.ends_with("GPU") || out.ends_with("MIG");
    const bool is_uuid = run.size() > dash + k_kept && run[dash + k_kept] == '-' && (marked || run.size() == dash + 36);
    out += is_uuid ? run.substr(0, dash + k_kept) : run;
    text.remove_prefix(run.size());
  }
  return out;
}

}  // namespace

bool names_a_secret(std::string_view name) {
  const auto folded = upper(name);
  constexpr std::array k_signs = {"TOKEN",   "SECRET", "PASSWORD",   "PASSWD",     "CREDENTIAL",
                                  "API_KEY", "APIKEY", "ACCESS_KEY", "PRIVATE_KEY"};
  return folded.ends_with("_KEY") ||
         find_first(k_signs, [&](const char* sign) { return contains(folded, sign); }) != nullptr;
}

std::string Identity::redact(std::string_view text) const {
  auto out = cut_uuids(text);
  for (const auto& secret : secrets) {
    out = replace_all(out, secret, "REDACTED");
  }
  out = replace_after(out, "=", " \t\n,;", "REDACTED", [](std::string_view head, auto /*part*/, auto /*rest*/) {
    return names_a_secret(head.substr(head.find_last_of(" \t\n,;") + 1));
  });
  out = replace_after(out, "://", "@/ \n", "REDACTED",
                      [](auto /*head*/, auto /*part*/, std::string_view rest) { return rest.starts_with('@'); });
  // /root names nobody, and a home of / or /usr would take the system's folders with it.
  if (home.find_first_of("/\\", 1) != k_end && !has(Strings{"/usr/local", "/usr/bin", "/usr/sbin", "/usr/lib"}, home)) {
    out = replace_word(out, home, "~");
  }
  for (const auto* folder : {"/home/", "/Users/", "\\Users\\"}) {
    out = replace_after(out, folder, folder[0] == '/' ? "/:'\" \n" : "\\;'\"\n", "USER",
                        [](auto... /*any*/) { return true; });
  }
  const auto hide = [&](std::string_view name, std::string_view with) {
    out = name.size() < 3 || has(k_common_words, lower(name)) ? out : replace_word(out, name, with);
  };
  // Names turn up in paths and in output. A single word is a fact, even if a machine is called "h100".
  if (out.find_first_of("/\\@=") != k_end || contains(out, ": ")) {
    hide(host, "HOST");
    hide(before(host, "."), "HOST");
    for (const auto& user : users) {
      hide(user, "USER");
    }
  }
  return out;
}

void Identity::redact_all(Json& json) const {
  if (json.is_string()) {
    json = redact(json.get_ref<const std::string&>());
  } else if (json.is_array()) {
    for (auto& element : json) {
      redact_all(element);
    }
  } else if (json.is_object()) {
    auto renamed = Json::object();
    for (auto& [key, value] : json.get_ref<Json::object_t&>()) {
      redact_all(value);
      renamed[redact(key)] = std::move(value);
    }
    json = std::move(renamed);
  }
}

}  // namespace gpu_doctor
