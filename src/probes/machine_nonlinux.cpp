#include "probes/machine_nonlinux.hpp"

#include "probes/machine.hpp"

namespace gpu_doctor {

void describe_plain_system(System& system, const std::string& os) {
  system.os = os;
  system.distribution = Strings();
  system.distribution_version = Absent{};
  system.container = system.container_engine = Absent{};
  system.wsl = system.tegra = false;
  system.secure_boot = system.container_toolkit = Absent{};
  system.suspends = Absent{};
}

Hardware plain_hardware() {
  Hardware hardware{.pci = Absent{}, .module = Absent{}, .packaged_library = Absent{}, .wsl_library = false};
  DriverInstallation::fields(hardware.installation, [](const char* /*name*/, auto& fact) { fact = Absent{}; });
  return hardware;
}

/// probe_hardware has already told all that there is.
void serve_installation() {}

}  // namespace gpu_doctor
