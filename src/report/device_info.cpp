#include "report/device_info.hpp"

#include "base/fields.hpp"
#include "compat/errors.hpp"
#include "report/cuda_info.hpp"

namespace gpu_doctor {
namespace {

Table driver_table(const Machine& machine) {
  const auto& cuda = machine.snapshot.cuda;
  Table table{"CUDA"};
  const auto add = [&](const char* label, const auto& fact) {
    if (fact) {
      table.rows.push_back({label, cat(*fact)});
    }
  };
  add("Driver", machine.driver.version);
  add("Newest CUDA that it supports", machine.driver.cuda);
  add("Driver library", cuda.library.is_absent() ? Fact<std::string>("none") : cuda.library_file);
  add("Runtime", cuda.cudart[&Cudart::version]);
  add("Error", cuda.load_error);
  add("Error", cuda.start.then([](const Outcome& it) { return it.passed() ? Absent{} : Fact(describe_outcome(it)); }));
  add("Error",
      cuda.interruption.map([](const Interruption& it) { return cat("the probe ", it.ending, " in ", it.call); }));
  add("NVIDIA GPUs", machine.has_nvidia_gpu.map([&](bool /*any*/) { return machine.gpus.size(); }));
  return table;
}

DeviceRows gpu_rows(const Machine& machine, const Gpu& gpu, bool verbose) {
  DeviceRows device{gpu.cuda != nullptr ? cat("GPU ", gpu.cuda->ordinal)
                                        : cat("unlisted GPU ", &gpu - machine.gpus.data())};
  for (const auto& it : gpu_properties(machine.matrix, gpu)) {
    // Of a GPU that CUDA does not list, a hundred empty rows would say nothing.
    if (it.value || gpu.cuda != nullptr) {
      device.rows.push_back({it.section, it.label, it.value.value_or("unavailable")});
    }
  }
  for (const auto& [name, value] :
       verbose&& gpu.cuda != nullptr ? gpu.cuda->attributes : std::map<std::string, int>()) {
    device.rows.push_back({"Every driver attribute", name, cat(value)});
  }
  return device;
}

Json gpu_to_json(const Machine& machine, const Gpu& gpu) {
  const auto or_null = [](const auto& fact) { return fact ? write_json(*fact) : Json(); };
  const auto cuda = gpu.cuda != nullptr ? Fact(*gpu.cuda) : Absent{};
  Json json = {{"index", or_null(cuda[&CudaDevice::ordinal])},
               {"name", gpu.name},
               {"compute_capability", or_null(gpu.capability)},
               {"memory_bytes", or_null(gpu.memory_bytes)},
               {"peak_bandwidth_gb_per_s", or_null(cuda.then(peak_bandwidth))},
               {"peak_fp32_tflop_per_s",
                or_null(cuda.then([&](const CudaDevice& it) { return peak_fp32_rate(machine.matrix, it); }))},
               {"peers", or_null(cuda[&CudaDevice::peers])},
               {"sections", Json::object()},
               {"attributes", or_null(cuda[&CudaDevice::attributes])},
               {"nvml", gpu.nvml != nullptr ? write_json(*gpu.nvml) : Json()}};
  for (const auto& it : gpu_properties(machine.matrix, gpu)) {
    json["sections"][it.section][it.label] = or_null(it.value);
  }
  return json;
}

}  // namespace

void add_device_tables(Tables& tables, const std::string& title, const std::vector<DeviceRows>& devices) {
  tables.push_back({title});
  Tables own(devices.size());
  const auto& first = devices.front().rows;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const auto& [section, label, value] = first[i];
    if (std::all_of(devices.begin(), devices.end(), [&](const DeviceRows& it) { return it.rows[i] == first[i]; })) {
      if (!section.empty() && tables.back().title != section) {
        tables.push_back({.title = section, .level = 2});
      }
      tables.back().rows.push_back({label, value});
      continue;
    }
    for (std::size_t j = 0; j < devices.size(); ++j) {
      own[j].title = cat("Only ", devices[j].name);
      own[j].level = 2;
      own[j].rows.push_back({label, devices[j].rows[i][2]});
    }
  }
  extend(tables, own.front().rows.empty() ? Tables() : own);
}

Tables cuda_tables(const Machine& machine, bool verbose) {
  Tables tables = {driver_table(machine)};
  std::vector<std::pair<std::string, std::vector<DeviceRows>>> kinds;
  for (const auto& gpu : machine.gpus) {
    auto device = gpu_rows(machine, gpu, verbose);
    auto* kind = find_first(kinds, [&](const auto& it) {
      const auto& rows = it.second.front().rows;
      const auto same_label = [](const auto& left, const auto& right) { return left[1] == right[1]; };
      return it.first == gpu.name &&
             std::equal(rows.begin(), rows.end(), device.rows.begin(), device.rows.end(), same_label);
    });
    (kind != nullptr ? *kind : kinds.emplace_back(gpu.name, std::vector<DeviceRows>()))
        .second.push_back(std::move(device));
  }
  for (const auto& [name, devices] : kinds) {
    Strings names;
    std::transform(devices.begin(), devices.end(), std::back_inserter(names),
                   [](const DeviceRows& it) { return it.name; });
    add_device_tables(tables, cat(join(names, ", "), ": ", name), devices);
  }
  return tables;
}

Json cuda_to_json(const Machine& machine) {
  const auto& cuda = machine.snapshot.cuda;
  const auto text = [](const auto& fact) { return fact ? Json(cat(*fact)) : Json(); };
  Json json = {
      {"driver", text(machine.driver.version)},
      {"driver_cuda", text(machine.driver.cuda)},
      {"library", text(cuda.library_file)},
      {"runtime", text(cuda.cudart[&Cudart::version])},
      {"error", cuda.interruption ? Json(cat("the probe ", cuda.interruption->ending, " in ", cuda.interruption->call))
                : cuda.start && !cuda.start->passed() ? Json(describe_outcome(*cuda.start))
                                                      : text(cuda.load_error)},
      {"devices", Json::array()}};
  for (const auto& gpu : machine.gpus) {
    json["devices"].push_back(gpu_to_json(machine, gpu));
  }
  return json;
}

}  // namespace gpu_doctor
