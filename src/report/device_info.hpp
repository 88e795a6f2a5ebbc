#pragma once

#include <array>

#include "base/json.hpp"
#include "judge/machine.hpp"
#include "report/table.hpp"

// What `info` prints. Identical devices print once, followed by what differs among them.

namespace gpu_doctor {

Tables cuda_tables(const Machine& machine, bool verbose);
Json cuda_to_json(const Machine& machine);

Tables opencl_tables(const Fact<Opencl>& opencl, bool verbose);
Json opencl_to_json(const Fact<Opencl>& opencl);

/// Appends tables for devices with the same rows: those that all share, by section, then a row for each device with
/// the values that differ.
struct DeviceRows {
  std::string name;
  std::vector<std::array<std::string, 3>> rows;  ///< section, label, value
};
void add_device_tables(Tables& tables, const std::string& title, const std::vector<DeviceRows>& devices);

}  // namespace gpu_doctor
