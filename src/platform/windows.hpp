#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/text.hpp"

// What only Windows has. Only _win32 files include this.

namespace gpu_doctor {

/// A list (REG_MULTI_SZ) has one text for each entry, a string has one, and a number has none.
struct RegistryValue {
  Strings texts;
  std::optional<std::uint32_t> number;

  std::string text() const { return texts.empty() ? "" : texts.front(); }
};

enum class RegistryView { native, wow32 };

/// The values of a key under HKEY_LOCAL_MACHINE, by name. None if it cannot be read.
std::map<std::string, RegistryValue> read_registry(const std::string& key, RegistryView view = RegistryView::native);

/// A device that is plugged in, as Device Manager lists it.
struct PlugDevice {
  Strings ids;  ///< hardware ids, then compatible ids, in upper case
  std::string class_guid;
  std::string service;     ///< its driver's; empty without one
  std::string driver_key;  ///< for read_registry; empty without a driver
  std::optional<std::uint32_t> bus;
  std::optional<std::uint32_t> address;
};

/// The devices of one enumerator, such as PCI. No result means that they could not be listed.
std::optional<std::vector<PlugDevice>> list_devices(const std::string& enumerator);

/// System32.
std::string system_folder();

/// Those of avx, avx2 and fma that an x86 processor has.
std::optional<Strings> processor_features();

}  // namespace gpu_doctor
