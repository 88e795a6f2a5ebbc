#include "compat/requirement.hpp"

#include <array>

#include "base/text.hpp"
#include "compat/names.hpp"

namespace gpu_doctor {
namespace {

constexpr std::array<std::string_view, 9> k_names = {"toolkit",     "driver", "driver-cuda", "cc",  "memory",
                                                     "free-memory", "gpus",   "opencl",      "fp64"};
constexpr std::array<std::string_view, 6> k_comparisons = {">=", "<=", "==", ">", "<", "="};

/// GPU memory is sold in powers of two, so GB counts as GiB.
std::optional<std::int64_t> parse_bytes(std::string_view text) {
  const auto number = text.substr(0, text.find_first_not_of("0123456789."));
  const auto unit = text.substr(number.size());
  const auto power = unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit.front());
  const auto value = parse_decimal(number);
  if (!value || *value > 1e6 || power == std::string_view::npos ||
      !has(std::array<std::string_view, 3>{"", "b", "ib"}, unit.substr(1))) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(*value * static_cast<double>(std::int64_t{1} << (10 * (power + 1))));
}

std::optional<Version> parse_bound(std::string_view name, std::string_view text) {
  if (name == "driver") {
    return parse_driver_version(text);
  }
  if (name == "cc") {
    // A bare 8 or 12 is a major; a bare 86 is a target.
    const auto number = parse_integer(text);
    const auto target = Target::parse(text);
    return number && *number < 20 ? Version::parse(text) : target ? std::optional(target->capability()) : std::nullopt;
  }
  return parse_cuda_version(text);
}

bool compare(std::string_view comparison, bool at_least, bool at_most) {
  if (comparison == ">=" || comparison == "<") {
    return at_least == (comparison == ">=");
  }
  if (comparison == "<=" || comparison == ">") {
    return at_most == (comparison == "<=");
  }
  return at_least && at_most;
}

}  // namespace

Result<Requirement> Requirement::parse(std::string_view text) {
  const auto folded = join(split(lower(text), " \t\r\n"), "");
  Requirement requirement{std::string(trim(text)), folded.substr(0, folded.find_first_of("<>=!~"))};
  auto rest = std::string_view(folded).substr(requirement.name.size());
  if (!has(k_names, requirement.name)) {
    return Error{cat("expected one of ", join(k_names, ", "), ", then a comparison, as in 'cc>=8.0'")};
  }
  if (requirement.name == "fp64") {
    return rest.empty() ? Result<Requirement>(requirement) : Error{"fp64 takes no comparison"};
  }
  if (rest.empty()) {
    return Error{cat("the comparison is missing. The shell may have taken the > as a redirection; quote it, as in ",
                     "--require '", requirement.name, ">=...'")};
  }
  const auto* comparison = find_first(k_comparisons, [&](std::string_view it) { return consume(rest, it); });
  if (comparison == nullptr) {
    return Error{"expected a comparison: >=, >, ==, <= or <"};
  }
  requirement.comparison = *comparison;
  if (requirement.name == "gpus" || requirement.name.ends_with("memory")) {
    const auto amount = requirement.name == "gpus" ? parse_integer(rest) : parse_bytes(rest);
    if (!amount || *amount < 0) {
      return Error{requirement.name == "gpus" ? "expected a whole number"
                                              : "expected a size with a unit, such as 16GiB"};
    }
    requirement.amount = *amount;
    return requirement;
  }
  const auto bound = parse_bound(requirement.name, rest);
  if (!bound) {
    return Error{
        cat("expected a version such as ", requirement.name == "driver" ? "535" : "8.0", " after ", *comparison)};
  }
  requirement.version = *bound;
  return requirement;
}

bool Requirement::holds_for(const Version& actual) const {
  return compare(comparison, actual.at_least(version), actual.at_most(version));
}

bool Requirement::holds_for(std::int64_t actual) const {
  return compare(comparison, actual >= amount, actual <= amount);
}

}  // namespace gpu_doctor
