#pragma once

#include "facts/system.hpp"
#include "probes/context.hpp"

// What can be read of the machine without a vendor library. Each operating system has its own files for these.

namespace gpu_doctor {

System probe_system(const ProbeContext& context);
/// Fills what is particular to this operating system.
void probe_operating_system(System& system, const ProbeContext& context);

/// Everything but `installation`. It reads only what the kernel has cached, so it cannot block on a GPU.
Hardware probe_hardware();

/// Adds `installation`, and whether each GPU still answers. That touches devices, so a worker does it.
void probe_installation(Hardware& hardware, const ProbeContext& context);
void serve_installation();

/// The files that match `pattern` in the system's own library folders.
Strings find_system_libraries(std::string_view pattern);

}  // namespace gpu_doctor
