#include "compat/device_code.hpp"

#include <limits>

#include <map>
#include <set>

#include "base/text.hpp"

namespace gpu_doctor {
namespace {

/// A GPU counts as served if it can use a fiftieth as many modules as the file's most common target is in. All cannot
/// be required, since libraries hold many modules for a single architecture.
constexpr int k_stray_ratio = 50;

Targets targets_of_kind(const DeviceCode& code, bool is_ptx) {
  std::set<Target> found;
  for (const auto& group : code) {
    for (const auto& target : group.targets) {
      if (target.is_ptx == is_ptx) {
        found.insert(target);
      }
    }
  }
  return {found.begin(), found.end()};
}

/// The driver prefers machine code, and the newest of a kind.
std::pair<Fit, Target> best_target(const Targets& targets, const Version& capability) {
  std::pair best{Fit::no, Target{}};
  for (const auto& target : targets) {
    best = std::max(best, std::pair{fit(target, capability), target});
  }
  return best;
}

template <class Key>
auto most_common(const std::map<Key, std::int64_t>& counts) {
  return std::max_element(counts.begin(), counts.end(),
                          [](const auto& left, const auto& right) { return left.second < right.second; });
}

}  // namespace

void add_modules(DeviceCode& code, ModuleGroup group) {
  std::sort(group.targets.begin(), group.targets.end());
  group.targets.erase(std::unique(group.targets.begin(), group.targets.end()), group.targets.end());
  auto* like = find_first(
      code, [&](const ModuleGroup& other) { return other.targets == group.targets && other.ptx_isa == group.ptx_isa; });
  if (like != nullptr) {
    like->modules += group.modules;
  } else if (!group.targets.empty()) {
    code.push_back(std::move(group));
  }
}

Targets machine_code_targets(const DeviceCode& code) {
  return targets_of_kind(code, false);
}

Targets ptx_targets(const DeviceCode& code) {
  return targets_of_kind(code, true);
}

Coverage coverage(const DeviceCode& code, const Version& capability) {
  Coverage result;
  std::map<Target, std::int64_t> built;
  std::map<std::pair<Fit, Target>, std::int64_t> used;
  for (const auto& group : code) {
    // A snapshot may claim any count, and the sums must not overflow.
    const int modules = std::clamp(group.modules, 0, std::numeric_limits<int>::max() - result.total);
    result.total += modules;
    for (const auto& target : group.targets) {
      built[target] += modules;
    }
    const auto best = best_target(group.targets, capability);
    if (best.first == Fit::no) {
      continue;
    }
    used[best] += modules;
    (best.first == Fit::ptx ? result.by_ptx : result.by_machine_code) += modules;
    if (best.first == Fit::ptx) {
      result.ptx_isa = std::max(result.ptx_isa, group.ptx_isa);
    }
  }
  if (!used.empty()) {
    const auto [how, target] = most_common(used)->first;
    result.target = target;
    result.fit = std::int64_t{result.usable()} * k_stray_ratio >= most_common(built)->second ? how : Fit::no;
  }
  return result;
}

}  // namespace gpu_doctor
