#include "compat/target.hpp"

#include <array>

#include "base/text.hpp"

namespace gpu_doctor {
namespace {

constexpr int k_orin = 87;

/// Binary compatibility is promised only among desktop GPUs (CUDA programming guide, "Binary Compatibility").
bool is_tegra(int number) {
  return has(std::array{32, 53, 62, 72, k_orin, 88, 101, 110}, number);
}

/// CUDA 13.0 renamed Thor from 10.1 to 11.0.
int current_name(int number) {
  return number == 101 ? 110 : number;
}

}  // namespace

std::optional<Target> Target::parse(std::string_view text) {
  const auto folded = lower(trim(text));
  text = folded;
  Target target;
  target.is_ptx = consume(text, "compute");
  if (target.is_ptx || consume(text, "sm")) {
    consume(text, "_");
  }
  if (text.ends_with('a') || text.ends_with('f')) {
    target.suffix = text.back();
    text.remove_suffix(1);
  }
  const auto version = Version::parse(text);
  if (!version || version->size() > 2 || (*version)[0] > 999 || (*version)[1] > 9) {
    return std::nullopt;
  }
  target.number = version->size() == 1 ? (*version)[0] : for_capability(*version).number;
  return target.number >= 10 && target.number <= 999 ? std::optional(target) : std::nullopt;
}

std::string Target::code() const {
  return suffix == 0 ? cat(number) : cat(number, suffix);
}

std::string Target::text() const {
  return cat(is_ptx ? "compute_" : "sm_", code());
}

Fit fit(const Target& target, const Version& capability) {
  const int code = current_name(target.number);
  const int gpu = current_name(Target::for_capability(capability).number);
  const auto runs = target.is_ptx ? Fit::ptx : Fit::machine_code;
  if (code == gpu) {
    return runs;
  }
  if (code > gpu || target.suffix == 'a') {
    return Fit::no;
  }
  if (target.is_ptx && target.suffix == 0) {
    return runs;
  }
  if (code / 10 != gpu / 10 || is_tegra(code)) {
    return Fit::no;
  }
  if (is_tegra(gpu)) {
    return gpu == k_orin ? Fit::perhaps : Fit::no;
  }
  return runs;
}

Fit fit(const Targets& targets, const Version& capability) {
  auto best = Fit::no;
  for (const auto& target : targets) {
    best = std::max(best, fit(target, capability));
  }
  return best;
}

}  // namespace gpu_doctor
