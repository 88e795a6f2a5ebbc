#include "fixes/fix_kinds.hpp"
#include "frameworks/fixes.hpp"
#include "frameworks/recommend.hpp"

namespace gpu_doctor {
namespace {

void add(Candidates& candidates, std::string summary, std::function<void(Case&)> change) {
  candidates.push_back({{std::move(summary)}, std::move(change)});
}

void add_request_changes(Candidates& candidates, const Request& request) {
  const auto wishes = Wish::gather(Spec::parse_all(request.frameworks));
  Strings bare;
  for (const auto& wish : wishes) {
    for (const auto& spec : wish.loosened(false).specs) {
      bare.push_back(spec.text);
    }
  }
  if (bare != request.frameworks) {
    add(candidates, "Leave out the version and the variant", [bare](Case& it) { it.request.frameworks = bare; });
  }
  for (const auto& wish : wishes.size() > 1 ? wishes : std::vector<Wish>()) {
    add(candidates, cat("Leave ", wish.framework->name, " out, or give it an environment of its own"),
        [wish](Case& it) {
          std::erase_if(it.request.frameworks,
                        [&](const std::string& text) { return Spec::parse(text).framework == wish.framework; });
        });
  }
}

void add_gpu_changes(Candidates& candidates, const Machine& machine) {
  const auto& gpus = machine.snapshot.described->gpus;
  auto capabilities = std::vector<std::vector<Version>>();
  for (const auto& gpu : items(gpus)) {
    add_once(capabilities, gpu.capabilities);
  }
  // The oldest GPU is the least loss.
  std::sort(capabilities.begin(), capabilities.end());
  for (const auto& capability : capabilities.size() > 1 ? capabilities : decltype(capabilities)()) {
    const auto is_it = [capability](const DescribedGpu& gpu) { return gpu.capabilities == capability; };
    add(candidates,
        cat("Leave out the ", find_first(*gpus, is_it)->name,
            " with CUDA_VISIBLE_DEVICES, or give it an environment of its own"),
        [is_it](Case& it) { std::erase_if(*it.snapshot.described->gpus, is_it); });
  }
}

/// From the least disruptive to the most.
Candidates changes_to_try(const Machine& machine, const Solution& failed) {
  const auto was_cause = [&](std::string_view id) {
    return find_first(failed.rejected, [&](const Rejection& it) { return it.id.starts_with(id); }) != nullptr;
  };
  Candidates candidates;
  for (const auto& version : other_pythons(platform_of(machine).python)) {
    add(candidates, cat("Use Python ", version), [version](Case& it) { it.request.python = version.text(); });
  }
  add_request_changes(candidates, machine.request);
  extend(candidates, was_cause("library.") ? install_toolkit(machine, Subject()) : Candidates());
  extend(candidates, was_cause("driver.") ? install_driver(machine, Subject()) : Candidates());
  add_gpu_changes(candidates, machine);
  std::vector<Version> floors;
  for (const auto& rejection : failed.rejected) {
    if (const auto& floor = rejection.offer.build->glibc; floor && !machine.snapshot.system.glibc.is_skipped()) {
      add_once(floors, *floor);
    }
  }
  std::sort(floors.begin(), floors.end());
  for (const auto& floor : floors) {
    add(candidates, cat("Use a container or a system with glibc ", floor),
        [floor](Case& it) { it.snapshot.system.glibc = floor; });
  }
  if (machine.on_windows()) {
    add(candidates, "Use WSL2", [](Case& it) {
      it.snapshot.system = {.os = "linux", .cpu = it.snapshot.system.cpu, .wsl = true};
      it.snapshot.python = Skipped{};
    });
  }
  return candidates;
}

}  // namespace

std::optional<Fix> smallest_change(const Knowledge& knowledge, const Case& subject) {
  const auto machine = derive_machine(knowledge.matrix, subject);
  for (auto& [fix, change] : changes_to_try(machine, solve(knowledge, subject))) {
    if (!change) {
      continue;
    }
    auto changed = subject;
    change(changed);
    Strings labels;
    for (const auto& pick : solve(knowledge, changed).picks) {
      labels.push_back(pick.offer.label());
    }
    if (!labels.empty()) {
      fix.summary += cat("; then ", join(labels, " with "), " works");
      fix.verified = Verified::rules;
      return fix;
    }
  }
  return std::nullopt;
}

}  // namespace gpu_doctor
