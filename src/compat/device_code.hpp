#pragma once

#include <optional>
#include <vector>

#include "base/version.hpp"
#include "compat/target.hpp"

namespace gpu_doctor {

/// Modules that were built for the same targets. A module is one fatbin container, usually one source file; the
/// driver picks one of its targets.
struct ModuleGroup {
  Targets targets;
  std::optional<Version> ptx_isa;  ///< of its newest PTX
  int modules = 1;

  static void fields(auto& self, auto&& visit) {
    visit("targets", self.targets);
    visit("ptx_isa", self.ptx_isa);
    visit("modules", self.modules);
  }
};

using DeviceCode = std::vector<ModuleGroup>;

/// Adds `group`, or counts it with its like.
void add_modules(DeviceCode& code, ModuleGroup group);

/// Every target of one kind, sorted.
Targets machine_code_targets(const DeviceCode& code);
Targets ptx_targets(const DeviceCode& code);

/// How the modules of a file run on one GPU.
struct Coverage {
  int total = 0;
  int by_machine_code = 0;
  int by_ptx = 0;
  /// How most of them run. It is `no` also for a few strays: cuDNN has two sm_70 modules among 1379, and needs 7.5.
  Fit fit = Fit::no;
  std::optional<Target> target;    ///< the one that most of them use
  std::optional<Version> ptx_isa;  ///< the newest that the driver has to compile

  int usable() const { return by_machine_code + by_ptx; }
};

Coverage coverage(const DeviceCode& code, const Version& capability);

}  // namespace gpu_doctor
