#include "support/simulation.hpp"

#include <catch2/catch.hpp>
#include <filesystem>

#include "base/path.hpp"
#include "base/version.hpp"
#include "platform/system.hpp"
#include "probes/machine.hpp"
#include "support/paths.hpp"

namespace gpu_doctor::test {

namespace fs = std::filesystem;

Simulation::Simulation() {
  scratch.folder("root/sys/bus/pci/devices");
  file("/etc/os-release", "ID=ubuntu\nID_LIKE=debian\nVERSION_ID=\"24.04\"\n");
  file("/proc/sys/kernel/osrelease", "6.8.0-1\n");
  file("/proc/modules", "ext4 1 0 - Live 0x0\n");
  variables = {{"GPU_DOCTOR_ROOT", scratch.path("root")},
               {"PATH", scratch.folder("bin")},
               {"TMPDIR", scratch.folder("tmp")},
               {"OPENCL_VENDOR_PATH", scratch.folder("vendors")},
               {"FAKE_GPU", ""}};
}

Simulation& Simulation::pci(std::string_view ids, std::string_view driver) {
  const auto folder =
      cat("/sys/bus/pci/devices/0000:", format_hex(static_cast<unsigned>(++m_pci_devices), 2), ":00.0/");
  file(folder + "class", "0x030200\n").file(folder + "config", "\xDE\x10");
  file(folder + "vendor", cat("0x", ids.substr(0, 4), '\n')).file(folder + "device", cat("0x", ids.substr(5), '\n'));
  if (!driver.empty()) {
    scratch.link(cat("root", folder, "driver"), cat("../../drivers/", driver));
  }
  return *this;
}

Simulation& Simulation::module(std::string_view version, bool open) {
  file("/proc/driver/nvidia/version",
       cat("NVRM version: NVIDIA UNIX ", open ? "Open Kernel Module for x86_64" : "x86_64 Kernel Module", "  ", version,
           "  Tue\nGCC version:  gcc version 13.3.0\n"));
  return file("/proc/modules", "nvidia_uvm 1 0 - Live 0x0\nnvidia 1 1 - Live 0x0\n")
      .file("/dev/nvidiactl")
      .file("/dev/nvidia-uvm");
}

Simulation& Simulation::module_file(std::string_view version, std::string_view signer, std::string_view kernel) {
  scratch.script("bin/modinfo", cat("if [ \"$2\" = version ]; then echo ", version, "; else echo '", signer, "'; fi"));
  return file(cat("/lib/modules/", kernel, "/updates/dkms/nvidia.ko.zst"));
}

Simulation& Simulation::library(std::string_view name, std::string_view folder, std::string_view file) {
  const auto built = glob(build_path(cat("tests/fakes/", name, "/lib*"))).at(0);
  const auto place = scratch.folder(folder);
  fs::copy_file(built, join_path(place, file.empty() ? file_name(built) : file));
  if (!file.empty()) {
    scratch.link(join_path(folder, file_name(built)), std::string(file));
  }
  const auto held = variables["LD_LIBRARY_PATH"].value_or("");
  return has(split(held, ":"), place) ? *this : set("LD_LIBRARY_PATH", cat(place, held.empty() ? "" : ":", held));
}

Simulation& Simulation::healthy(int gpus) {
  for (int i = 0; i < gpus; ++i) {
    pci("10de:2330");
  }
  return module()
      .library("cuda", "lib", "libcuda.so.580.95.05")
      .library("nvml")
      .library("cudart")
      .fake(cat("count=", gpus));
}

Simulation& Simulation::icd(std::string_view name, const std::string& library) {
  const auto place = scratch.path("libfake-opencl.so");
  if (library == "fake") {
    fs::copy_file(build_path("tests/fakes/icd/libfake-opencl.so"), place);
  }
  scratch.file(cat("vendors/", name, ".icd"), cat(library == "fake" ? place : library, '\n'));
  return *this;
}

Simulation& Simulation::fake(std::string_view settings) {
  return set("FAKE_GPU", cat(settings, ' ', variables["FAKE_GPU"].value_or("")));
}

Simulation& Simulation::set(const std::string& name, const std::string& value) {
  variables[name] = value;
  return *this;
}

Simulation& Simulation::file(std::string_view path, std::string_view bytes) {
  fs::permissions(scratch.file(cat("root", path), bytes), fs::perms::others_write, fs::perm_options::add);
  return *this;
}

Simulation& Simulation::remove(std::string_view path) {
  scratch.remove(cat("root", path));
  return *this;
}

Simulation& Simulation::deny(std::string_view path) {
  fs::permissions(scratch.file(cat("root", path)), fs::perms::none);
  m_unprivileged = is_administrator();
  return *this;
}

Simulation& Simulation::before(std::string_view commands) {
  m_before = commands;
  return *this;
}

Simulation& Simulation::toolchain(std::string_view nvcc_version, std::string_view gcc_version,
                                  std::string_view compile) {
  const auto nvcc = Version::parse(nvcc_version).value_or(Version());
  const auto gcc = Version::parse(gcc_version).value_or(Version());
  scratch.script("bin/nvcc", cat("case \"$*\" in\n--version) echo 'Cuda compilation tools, release ", nvcc.prefix(2),
                                 ", V", nvcc, "';;\n*--dryrun*|--help|--list-gpu-arch) ;;\n*) ", compile, ";;\nesac"));
  scratch.script("bin/gcc", cat("printf '#define __GNUC__ ", gcc[0], "\\n#define __GNUC_MINOR__ ", gcc[1],
                                "\\n#define __GNUC_PATCHLEVEL__ ", gcc[2], "\\n'"));
  return *this;
}

Run Simulation::run(std::string_view command_line) const {
  Strings argv = {"/bin/sh", "-c", cat(m_before, "\nexec \"$@\""), "sh"};
  if (m_unprivileged) {
    // Without these two capabilities, file modes hold for root too.
    extend(argv, {"/usr/bin/setpriv", "--bounding-set=-dac_override,-dac_read_search"});
  }
  argv.push_back(build_path("gpu-doctor"));
  extend(argv, words(command_line));
  return run_command(argv, variables);
}

Json Simulation::check(std::string_view options) const {
  const auto result = run(cat("check --format json ", options));
  INFO(result.err);
  REQUIRE(result.err.empty());
  auto json = result.json();
  CHECK(result.code == (json["verdict"] == "fail" ? 1 : json["verdict"] == "unknown" ? 3 : 0));
  return json;
}

std::string Simulation::snapshot(std::string_view options, std::string_view name) const {
  const auto result = run(cat("snapshot ", options));
  INFO(result.err);
  REQUIRE(result.code == 0);
  return scratch.file(name, result.out);
}

bool skipped_without_opencl() {
  return skipped(
      find_system_libraries("libOpenCL.so.1").empty() || !exists(build_path("tests/fakes/icd/libfake-opencl.so")),
      "needs the OpenCL loader and headers");
}

bool skipped_with_a_real_driver() {
  return skipped(!find_system_libraries("libcuda.so.1").empty(), "this machine's own NVIDIA driver would answer");
}

}  // namespace gpu_doctor::test
