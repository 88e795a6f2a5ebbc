#include "frameworks/package_version.hpp"

#include <array>

namespace gpu_doctor {
namespace {

constexpr std::string_view k_digits_and_dots = "0123456789.";
constexpr std::array k_pre_release_tags = {"a", "b", "rc", "dev"};

bool is_name_character(char letter) {
  return is_letter(letter) || is_digit(letter) || letter == '-' || letter == '_' || letter == '.';
}

bool holds(const Bounds::Clause& clause, const Version& release) {
  const auto& [comparison, version] = clause;
  const auto& bound = version.release;
  const auto starts_with = [&](std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      if (release[i] != bound[i]) {
        return false;
      }
    }
    return true;
  };
  if (comparison == "==" || comparison == "!=") {
    // JAX has both 0.12.0 and 0.12.0.1, and three numbers name one release.
    return (bound.size() < 3 ? starts_with(bound.size()) : release == bound) == (comparison == "==");
  }
  if (comparison == "~=") {
    return release >= bound && starts_with(bound.size() - 1);
  }
  return (comparison.ends_with('=') && release == bound) || (comparison[0] == '<' ? release < bound : release > bound);
}

}  // namespace

std::string normal_name(std::string_view name) {
  return join(split(lower(name), "-_."), "-");
}

std::optional<PackageVersion> PackageVersion::parse(std::string_view text) {
  const auto folded = lower(trim(text));
  auto rest = before(folded, "+");
  consume(rest, "v");
  auto numbers = rest.substr(0, rest.find_first_not_of(k_digits_and_dots));
  rest.remove_prefix(numbers.size());
  numbers.remove_suffix(numbers.ends_with('.') && !rest.empty() ? 1 : 0);
  const auto release = Version::parse(numbers);
  const auto begins = [&](std::string_view tag) { return rest.starts_with(tag); };
  const bool is_pre_release = find_first(k_pre_release_tags, begins) != nullptr;
  if (!release || !(rest.empty() || rest == "*" || begins("post") || is_pre_release) ||
      (contains(folded, "+") && after(folded, "+").empty())) {
    return std::nullopt;
  }
  return PackageVersion{*release, std::string(after(folded, "+")), is_pre_release};
}

std::optional<Bounds> Bounds::parse(std::string_view text) {
  Bounds bounds;
  for (const auto& part : split(trim(text), ",")) {
    auto rest = trim(part);
    constexpr std::array k_comparisons = {"===", "==", "!=", "~=", ">=", "<=", ">", "<", "="};
    const auto* comparison = find_first(k_comparisons, [&](const char* it) { return consume(rest, it); });
    const auto version = PackageVersion::parse(rest);
    if (comparison == nullptr || !version) {
      return std::nullopt;
    }
    bounds.clauses.push_back({(*comparison)[0] == '=' ? "==" : *comparison, *version});
  }
  return bounds;
}

bool Bounds::admits(const Version& release) const {
  return std::all_of(clauses.begin(), clauses.end(), [&](const Clause& clause) { return holds(clause, release); });
}

std::optional<Version> Bounds::floor() const {
  std::optional<Version> highest;
  for (const auto& [comparison, version] : clauses) {
    if (comparison[0] != '<' && comparison[0] != '!') {
      highest = std::max(highest, std::optional(version.release));
    }
  }
  return highest;
}

PackageRequirement PackageRequirement::parse(std::string_view text) {
  PackageRequirement result;
  result.marker = trim(after(text, ";"));
  text = trim(before(text, ";"));
  const auto length =
      static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_name_character) - text.begin());
  result.name = normal_name(text.substr(0, length));
  text = trim(text.substr(length));
  if (text.starts_with('[') && contains(text, "]")) {
    for (const auto& extra : split(before(text.substr(1), "]"), ", ")) {
      result.extras.push_back(normal_name(extra));
    }
    text = after(text, "]");
  }
  result.bounds = join(split(text, " ()"), "");
  return result;
}

}  // namespace gpu_doctor
