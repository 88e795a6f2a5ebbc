#include "platform/files.hpp"
#include "probes/libraries.hpp"
#include "probes/machine.hpp"
#include "probes/machine_nonlinux.hpp"
#include "probes/opencl.hpp"

// macOS has no CUDA, and its OpenCL is one framework without implementations to register.

namespace gpu_doctor {

LibraryNames library_names() {
  return {.opencl = {"/System/Library/Frameworks/OpenCL.framework/OpenCL"}};
}

void probe_operating_system(System& system, const ProbeContext& /*context*/) {
  const auto about = read_file("/System/Library/CoreServices/SystemVersion.plist").value_or("");
  describe_plain_system(system, "macos");
  system.distribution_version = or_absent(Version::find(after(about, "<key>ProductVersion</key>")));
}

Hardware probe_hardware() {
  return plain_hardware();
}

Opencl find_opencl_implementations(const ProbeContext& /*context*/) {
  return {.nvidia_library = Absent{}};
}

}  // namespace gpu_doctor
