#include "engine/phrase.hpp"

#include "engine/condition.hpp"

namespace gpu_doctor {
namespace {

template <class Replace>
std::string expand(std::string_view text, Replace replace) {
  std::string out;
  while (contains(text, "{")) {
    out += before(text, "{");
    text = after(text, "{");
    if (consume(text, "{")) {
      out += '{';
    } else {
      out += replace(before(text, "}"));
      text = after(text, "}");
    }
  }
  return out.append(text);
}

const Scalar* known(const Subject& subject, std::string_view path) {
  const auto* value = subject.find(path);
  return value != nullptr && value->fact ? &*value->fact : nullptr;
}

}  // namespace

Phrase Phrase::parse(std::string text, const Subject& example, const Place& place) {
  expand(text, [&](std::string_view path) {
    require_path(example, path, place);
    return "";
  });
  Phrase phrase;
  phrase.m_text = std::move(text);
  return phrase;
}

std::string Phrase::fill(const Subject& subject) const {
  return expand(m_text, [&](std::string_view path) {
    const auto* value = known(subject, path);
    return value == nullptr ? "unknown" : scalar_text(*value);
  });
}

std::optional<std::string> Phrase::fill_all(const Subject& subject, std::optional<Shell> shell) const {
  bool complete = true;
  const auto text = expand(m_text, [&](std::string_view path) {
    const auto* value = known(subject, path);
    if (value == nullptr) {
      complete = false;
      return std::string();
    }
    const auto* list = std::get_if<Strings>(value);
    return !shell            ? scalar_text(*value)
           : list != nullptr ? command_line(*list, *shell)
                             : quote(scalar_text(*value), *shell);
  });
  return complete ? std::optional(text) : std::nullopt;
}

}  // namespace gpu_doctor
