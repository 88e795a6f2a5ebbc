#include "platform/files.hpp"
#include "probes/machine.hpp"

namespace gpu_doctor {
namespace {

std::string system_file(std::string_view path) {
  return read_file(system_path(path)).value_or("");
}

Fact<std::string> find_container(const ProbeContext& context) {
  for (const auto& [marker, kind] : {std::pair("/.dockerenv", "docker"),
                                     {"/run/.containerenv", "podman"},
                                     {"/.singularity.d", "apptainer"},
                                     {"/run/secrets/kubernetes.io", "kubernetes"}}) {
    if (exists(system_path(marker))) {
      return kind;
    }
  }
  if (!context.variable("KUBERNETES_SERVICE_PORT").empty()) {
    return "kubernetes";
  }
  // systemd also calls WSL a container.
  if (const std::string kind(trim(system_file("/run/systemd/container"))); !kind.empty() && kind != "wsl") {
    return kind;
  }
  const auto groups = system_file("/proc/1/cgroup");
  const bool contained = contains(groups, "/docker") || contains(groups, "kubepods") || contains(groups, "/lxc");
  // `docker build` leaves no marker, but its root is an overlay on the engine's storage.
  const auto mounts = system_file("/proc/self/mounts");
  const auto root = before(after(mounts, "overlay / overlay "), "\n");
  return contained || contains(root, "/docker/") || contains(root, "containerd") || contains(root, "buildkit")
             ? Fact<std::string>("container")
             : Absent{};
}

Fact<Strings> read_cpu_features() {
  const auto file = open_file(system_path("/proc/cpuinfo"), "r");
  // The first processor is enough, and a large machine takes long to describe them all.
  std::string start(4096, '\0');
  start.resize(file ? std::fread(start.data(), 1, start.size(), file->get()) : 0);
  const auto flags = keyed_value(start, "flags", ':');
  auto features = split(flags.value_or(""), " ");
  std::erase_if(features, [](const std::string& it) { return it != "avx" && it != "avx2" && it != "fma"; });
  return flags ? Fact(features) : Skipped{};
}

void read_distribution(System& system) {
  const auto release = system_file("/etc/os-release");
  system.distribution = split(
      cat(keyed_value(release, "ID", '=').value_or(""), ' ', keyed_value(release, "ID_LIKE", '=').value_or("")), " ");
  system.distribution_version = or_absent(Version::parse(keyed_value(release, "VERSION_ID", '=').value_or("")));
}

}  // namespace

void probe_operating_system(System& system, const ProbeContext& context) {
  system.os = "linux";
  system.cpu_features = read_cpu_features();
  read_distribution(system);
  system.container = find_container(context);
  if (const std::string release(trim(system_file("/proc/sys/kernel/osrelease"))); !release.empty()) {
    system.kernel = release;
  }
  // Docker Desktop's containers run on WSL's kernel too.
  system.wsl = exists(system_path("/dev/dxg")) || contains(lower(*system.kernel), "microsoft");
  system.tegra = exists(system_path("/etc/nv_tegra_release")) ||
                 contains(system_file("/proc/device-tree/compatible"), "nvidia,tegra");
  system.secure_boot =
      system_file("/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c").ends_with('\1');
  system.suspends = static_cast<int>(parse_integer(system_file("/sys/power/suspend_stats/success")).value_or(0));
  const auto installed = [&](const char* name) { return find_program(name, context.variables).has_value(); };
  system.container_engine = installed("dockerd")  ? Fact<std::string>("Docker")
                            : installed("podman") ? Fact<std::string>("Podman")
                                                  : Absent{};
  system.container_toolkit = installed("nvidia-ctk") || installed("nvidia-container-runtime-hook") ||
                             !glob(system_path("/etc/cdi/nvidia*")).empty() ||
                             !glob(system_path("/var/run/cdi/nvidia*")).empty();
}

}  // namespace gpu_doctor
