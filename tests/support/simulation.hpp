#pragma once

#include "support/program.hpp"
#include "support/scratch.hpp"

namespace gpu_doctor::test {

/// A machine for the real probes to examine: a file tree in the place of /proc, /sys, /dev and /etc, and fake vendor
/// libraries behind the real loader. It starts as an Ubuntu host with no GPU, no driver and no compiler.
class Simulation {
 public:
  Simulation();

  /// A display device on the PCI bus; `ids` is "10de:2330".
  Simulation& pci(std::string_view ids, std::string_view driver = "nvidia");
  /// The kernel module, loaded, with its device nodes.
  Simulation& module(std::string_view version = "580.95.05", bool open = true);
  /// The module's file, and a modinfo that describes it.
  Simulation& module_file(std::string_view version, std::string_view signer = "", std::string_view kernel = "6.8.0-1");
  /// Puts a fake library ("cuda", "nvml" or "cudart") on the loader's path, as a link to `file` in `folder`.
  Simulation& library(std::string_view name, std::string_view folder = "lib", std::string_view file = "");
  /// H100s with a working driver.
  Simulation& healthy(int gpus = 1);
  /// Registers an OpenCL implementation; "fake" is the fake one.
  Simulation& icd(std::string_view name, const std::string& library);
  /// Adds to FAKE_GPU; see fakes/settings.hpp.
  Simulation& fake(std::string_view settings);
  Simulation& set(const std::string& name, const std::string& value);
  Simulation& file(std::string_view path, std::string_view bytes = "");
  Simulation& remove(std::string_view path);
  /// Makes a file one that the user may not open, and runs as a user for whom that counts.
  Simulation& deny(std::string_view path);
  /// Runs these shell commands first, as for ulimit.
  Simulation& before(std::string_view commands);
  /// A script that answers as this nvcc, with this gcc, and whose compiles run `compile`.
  Simulation& toolchain(std::string_view nvcc_version, std::string_view gcc_version,
                        std::string_view compile = "exit 0");

  Run run(std::string_view command_line) const;
  /// The JSON report of `check OPTIONS`.
  Json check(std::string_view options = "") const;
  /// The path of a new snapshot.
  std::string snapshot(std::string_view options = "", std::string_view name = "snapshot.json") const;

  Scratch scratch;
  VariableChanges variables;

 private:
  int m_pci_devices = 0;
  std::string m_before;
  bool m_unprivileged = false;
};

/// True, after saying so, if the OpenCL loader or the fake implementation is missing.
bool skipped_without_opencl();
/// True, after saying so, on a machine whose real driver would answer in the place of a missing one.
bool skipped_with_a_real_driver();

}  // namespace gpu_doctor::test
