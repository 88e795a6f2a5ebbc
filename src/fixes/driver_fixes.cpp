#include "base/path.hpp"
#include "compat/gpu_names.hpp"
#include "fixes/commands.hpp"
#include "fixes/fix_kinds.hpp"

namespace gpu_doctor {
namespace {

/// Maintained branches, the oldest first since it supports the most GPUs; then the last branches of old GPUs.
std::vector<const DriverBranch*> branches_to_try(const Matrix& matrix) {
  std::vector<const DriverBranch*> maintained;
  std::vector<const DriverBranch*> legacy;
  for (const auto& row : matrix.drivers) {
    if (row.end_of_life && *row.end_of_life > matrix.date) {
      maintained.push_back(&row);
    } else if (contains(row.kind, "legacy")) {
      legacy.insert(legacy.begin(), &row);
    }
  }
  extend(maintained, legacy);
  return maintained;
}

std::vector<const Architecture*> architectures_of(const Machine& machine) {
  std::vector<const Architecture*> rows;
  for (const auto& gpu : machine.gpus) {
    if (const auto* row = gpu.in_use ? machine.matrix.architecture(gpu.capability.value_or({})) : nullptr) {
      rows.push_back(row);
    }
  }
  return rows;
}

Fix driver_fix(const Machine& machine, const Version& branch, bool open) {
  const auto& system = machine.snapshot.system;
  const auto driver = cat("an R", branch, " driver",
                          open && system.os.is("linux") && !system.wsl.is(true) ? " with the open kernel module" : "");
  if (system.wsl.is(true)) {
    return {.summary = cat("Install ", driver, " in Windows, and none inside WSL"), .needs_root = true};
  }
  if (machine.snapshot.described || machine.on_windows()) {
    return {
        .summary = cat("Install ", driver, " on the machine with the GPU"), .needs_root = true, .needs_reboot = true};
  }
  if (system.container) {
    return {.summary = cat("Install ", driver, " on the host, and none inside the container"),
            .needs_root = true,
            .needs_reboot = true};
  }
  Fix fix{.summary = cat("Install ", driver, " from your distribution's or NVIDIA's packages, then reboot"),
          .needs_root = true,
          .needs_reboot = true};
  if (const auto* package = find_package(machine, open ? "open-driver" : "driver", branch)) {
    add_install(fix, machine, *package, branch);
  }
  return fix;
}

}  // namespace

Candidates install_driver(const Machine& machine, const Subject& /*subject*/) {
  if (machine.snapshot.system.tegra.is(true)) {
    return {{{"Move to a newer JetPack: the driver is part of it"}}};
  }
  const auto rows = architectures_of(machine);
  const auto any = [&](auto holds) { return std::any_of(rows.begin(), rows.end(), holds); };
  Candidates candidates;
  for (const auto* row : branches_to_try(machine.matrix)) {
    const auto& branch = row->branch;
    if (any([&](const Architecture* it) {
          return (it->last_driver && branch > *it->last_driver) || (it->first_driver && branch < *it->first_driver);
        })) {
      continue;
    }
    constexpr int k_first_branch_with_only_the_open_module = 615;
    const bool open = branch[0] >= k_first_branch_with_only_the_open_module ||
                      any([](const Architecture* it) { return it->open_module == "required"; });
    auto described = describe_hardware(machine.matrix, machine.snapshot);
    described.driver = branch;
    described.driver_cuda = Skipped{};
    auto fix = driver_fix(machine, branch, open);
    fix.summary += rows.empty() ? ", if it supports your GPU" : "";
    candidates.push_back({fix, [described](Case& changed) { replace_hardware(changed.snapshot, described); }});
  }
  return candidates;
}

Candidates install_forward_compat(const Machine& machine, const Subject& /*subject*/) {
  const auto& system = machine.snapshot.system;
  const auto* branch = machine.matrix.branch(machine.driver.version.value_or({}));
  const bool eligible =
      !machine.gpus.empty() && std::all_of(machine.gpus.begin(), machine.gpus.end(), [&](const Gpu& gpu) {
        return !gpu.in_use || gpu_segment(machine.matrix, gpu.name) == "data-centre";
      });
  const auto* row = find_first(machine.matrix.forward_compat, [&](const ForwardCompat& it) {
    return branch != nullptr && it.cuda.matches(machine.build.release.value_or({0})) &&
           has(it.branches, branch->branch);
  });
  if (!eligible || row == nullptr || !system.os.is("linux") || system.wsl.is(true)) {
    return {};
  }
  Fix fix{cat("Keep the driver, and add NVIDIA's ", row->package, " package, which serves data-centre GPUs")};
  if (const auto* package = find_package(machine, "forward-compat", row->cuda)) {
    add_install(fix, machine, *package, row->cuda);
    prepend_folder(fix, machine, "LD_LIBRARY_PATH", cat("/usr/local/cuda-", row->cuda, "/compat"));
  }
  auto described = describe_hardware(machine.matrix, machine.snapshot);
  described.driver_cuda = row->cuda;
  return {{fix, [described](Case& changed) { replace_hardware(changed.snapshot, described); }}};
}

Candidates drop_library_folder(const Machine& machine, const Subject& /*subject*/) {
  const auto& library = machine.snapshot.cuda.library;
  if (!library || machine.on_windows()) {
    return {};
  }
  const auto folder = parent_path(*library);
  auto entries = split(machine.snapshot.system.variable("LD_LIBRARY_PATH").value_or(""), ":");
  if (std::erase_if(entries, [&](const std::string& it) { return is_within(folder, it) && is_within(it, folder); }) ==
      0) {
    if (machine.snapshot.cuda.library_file.is(*library) || contains(folder, "compat") || contains(folder, "stubs")) {
      return {{{.summary = cat("Remove ", folder, " from the files in /etc/ld.so.conf.d, then run ldconfig"),
                .needs_root = true}}};
    }
    return {{{.summary = cat("Remove the link ", *library, ", then run ldconfig"), .needs_root = true}}};
  }
  Fix fix{.summary = cat("Take ", folder, " off LD_LIBRARY_PATH"), .trial = machine.request};
  add_variable(fix, machine, "LD_LIBRARY_PATH", entries.empty() ? std::nullopt : std::optional(join(entries, ":")));
  return {{fix}};
}

}  // namespace gpu_doctor
