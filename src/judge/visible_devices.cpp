#include "judge/visible_devices.hpp"

#include "judge/gpus.hpp"

namespace gpu_doctor {

std::size_t count_selected(std::string_view value, const Strings& uuids, const Strings& mig_uuids) {
  Strings selected;
  for (; !value.empty(); value = after(value, ",")) {
    const auto entry = trim(before(value, ","));
    std::string device;
    if (const auto index = parse_integer(entry.substr(0, entry.find_first_not_of("0123456789")))) {
      device = *index < std::ssize(uuids) ? cat(*index) : "";
    } else if (entry.starts_with("MIG-GPU-")) {  // the form of driver R450: MIG-GPU-<uuid>/<instance>/<slice>
      device = entry;
    } else if (entry.starts_with("GPU-") || entry.starts_with("MIG-")) {
      const auto* uuid = find_first(entry.starts_with("GPU-") ? uuids : mig_uuids,
                                    [&](const std::string& it) { return it.empty() || names_uuid(entry, it); });
      device = uuid == nullptr ? "" : entry;
    }
    if (device.empty()) {
      break;
    }
    if (has(selected, device)) {
      return 0;
    }
    selected.push_back(device);
  }
  return selected.size();
}

std::size_t count_intended(std::string_view value) {
  return split(value, ",; \t").size();
}

}  // namespace gpu_doctor
