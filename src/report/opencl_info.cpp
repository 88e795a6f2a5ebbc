#include <nlohmann/json.hpp>

#include "compat/errors.hpp"
#include "facts/opencl_properties.hpp"
#include "report/device_info.hpp"

namespace gpu_doctor {
namespace {

/// The first screen: a label, and the properties whose values make it up.
constexpr std::pair<const char*, const char*> k_first_screen[] = {
    {"Type", "CL_DEVICE_TYPE"},
    {"Vendor", "CL_DEVICE_VENDOR"},
    {"Version", "CL_DEVICE_VERSION"},
    {"OpenCL C version", "CL_DEVICE_OPENCL_C_VERSION"},
    {"Driver version", "CL_DRIVER_VERSION"},
    {"Highest clock, MHz", "CL_DEVICE_MAX_CLOCK_FREQUENCY"},
    {"Compute units", "CL_DEVICE_MAX_COMPUTE_UNITS"},
    {"Global memory", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"Largest allocation", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"},
    {"Local memory", "CL_DEVICE_LOCAL_MEM_SIZE"},
    {"Constant buffer", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"},
    {"Largest work-group", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
    {"Largest work-item sizes", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {"Largest 2D image", "CL_DEVICE_IMAGE2D_MAX_WIDTH CL_DEVICE_IMAGE2D_MAX_HEIGHT"},
    {"Largest 3D image", "CL_DEVICE_IMAGE3D_MAX_WIDTH CL_DEVICE_IMAGE3D_MAX_HEIGHT CL_DEVICE_IMAGE3D_MAX_DEPTH"},
    {"Extensions", "CL_DEVICE_EXTENSIONS"},
};

std::string shown_value(const OpenclDevice& device, const std::string& name) {
  const auto table = opencl_device_properties();
  const auto* row = find_first(table, [&](const OpenclProperty& it) { return it.name == name; });
  if (const auto error = device.errors.find(name); error != device.errors.end()) {
    return error_name("opencl", error->second);
  }
  const auto value = join(split(property(device.properties, name), " "), " ");
  const auto bytes = row != nullptr && row->kind == OpenclProperty::Kind::bytes ? parse_integer(value) : std::nullopt;
  return !device.properties.contains(name) ? "unavailable"
         : bytes                           ? format_bytes(*bytes)
         : value.empty()                   ? "none"
                                           : value;
}

DeviceRows opencl_rows(const OpenclDevice& device, std::size_t index, bool verbose) {
  DeviceRows rows{cat("device ", index)};
  for (const auto& [label, names] : k_first_screen) {
    Strings values;
    for (const auto& name : split(names, " ")) {
      values.push_back(shown_value(device, name));
    }
    rows.rows.push_back({"", label, replace_all(join(values, " \u00D7 "), "CL_DEVICE_TYPE_", "")});
  }
  rows.rows.insert(rows.rows.end() - 1, {"", "Double precision", has_fp64(device) ? "yes" : "no"});
  for (const auto& row : verbose ? opencl_device_properties() : std::span<const OpenclProperty>()) {
    rows.rows.push_back({"Every property", std::string(row.name), shown_value(device, std::string(row.name))});
  }
  return rows;
}

void add_platform(Tables& tables, const OpenclPlatform& platform, bool verbose) {
  tables.push_back({cat("OpenCL platform: ", property(platform.properties, "CL_PLATFORM_NAME"))});
  auto& rows = tables.back().rows;
  rows = {{"Vendor", property(platform.properties, "CL_PLATFORM_VENDOR")},
          {"Version", property(platform.properties, "CL_PLATFORM_VERSION")},
          {"Devices",
           platform.code == 0 ? cat(platform.devices.size()) : describe_outcome({"clGetDeviceIDs", platform.code})}};
  for (const auto& [name, value] : verbose ? platform.properties : OpenclProperties()) {
    rows.push_back({name, value});
  }
  std::map<std::string, std::vector<DeviceRows>> kinds;
  for (std::size_t i = 0; i < platform.devices.size(); ++i) {
    kinds[property(platform.devices[i].properties, "CL_DEVICE_NAME")].push_back(
        opencl_rows(platform.devices[i], i, verbose));
  }
  for (const auto& [name, devices] : kinds) {
    add_device_tables(tables, cat("OpenCL device: ", devices.size() > 1 ? cat(devices.size(), " \u00D7 ") : "", name),
                      devices);
  }
}

Strings opencl_errors(const Opencl& opencl) {
  Strings errors;
  const auto& run = opencl.run;
  if (run.load_error) {
    errors.push_back(*run.load_error);
  }
  if (run.code.value_or(0) != 0) {
    errors.push_back(describe_outcome({"clGetPlatformIDs", *run.code}));
  }
  if (run.interruption) {
    errors.push_back(
        cat("with every implementation loaded, the probe ", run.interruption->ending, " in ", run.interruption->call));
  }
  for (const auto& icd : opencl.icds) {
    if (icd.alone && icd.alone->interruption) {
      errors.push_back(
          cat(icd.file, ": the probe ", icd.alone->interruption->ending, " in ", icd.alone->interruption->call));
    }
    if (const auto error = property((icd.alone ? *icd.alone : run).load_errors, icd.library); !error.empty()) {
      errors.push_back(cat(icd.file, ": ", error));
    }
  }
  return errors;
}

/// Numbers and truth values become JSON's own.
Json typed(const OpenclProperties& properties, std::span<const OpenclProperty> table) {
  using Kind = OpenclProperty::Kind;
  auto json = Json::object();
  for (const auto& row : table) {
    const auto found = properties.find(std::string(row.name));
    if (found == properties.end()) {
      continue;
    }
    const auto& text = found->second;
    const auto number = row.kind == Kind::number || row.kind == Kind::bytes ? parse_integer(text) : std::nullopt;
    json[found->first] = number ? Json(*number) : row.kind == Kind::truth ? Json(text == "CL_TRUE") : Json(text);
    if (row.kind == Kind::sizes) {
      json[found->first] = Json::array();
      for (const auto& size : split(text, " ")) {
        json[found->first].push_back(parse_integer(size).value_or(0));
      }
    }
  }
  return json;
}

}  // namespace

Tables opencl_tables(const Fact<Opencl>& opencl, bool verbose) {
  if (!opencl) {
    return {};
  }
  Tables tables = {{"OpenCL", {}, {{"Loader", opencl->run.loader.value_or("none")}}}};
  for (const auto& error : opencl_errors(*opencl)) {
    tables.front().rows.push_back({"Error", error});
  }
  for (const auto* platform : opencl->platforms()) {
    add_platform(tables, *platform, verbose);
  }
  return tables;
}

Json opencl_to_json(const Fact<Opencl>& opencl) {
  if (!opencl) {
    return nullptr;
  }
  Json json = {{"loader", opencl->run.loader ? Json(*opencl->run.loader) : Json()},
               {"errors", opencl_errors(*opencl)},
               {"platforms", Json::array()}};
  for (const auto* platform : opencl->platforms()) {
    auto entry = typed(platform->properties, opencl_platform_properties());
    entry["error"] = platform->code == 0 ? Json() : Json(error_name("opencl", platform->code));
    entry["devices"] = Json::array();
    for (const auto& device : platform->devices) {
      auto& properties = entry["devices"].emplace_back(typed(device.properties, opencl_device_properties()));
      for (const auto& [name, code] : device.errors) {
        properties["errors"][name] = error_name("opencl", code);
      }
    }
    json["platforms"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace gpu_doctor
