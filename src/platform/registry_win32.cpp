#include <cstring>

#include "platform/win32.hpp"
#include "platform/windows.hpp"

// After windows.h, which it needs.
#include <setupapi.h>

namespace gpu_doctor {
namespace {

/// The longest name that a value can have, and room for any path or list of ids.
constexpr DWORD k_letters = 16384;
constexpr DWORD k_bytes = k_letters * sizeof(wchar_t);

RegistryValue decode(DWORD type, const std::wstring& data, DWORD bytes) {
  RegistryValue value;
  if (type == REG_DWORD && bytes == sizeof(std::uint32_t)) {
    std::memcpy(&value.number.emplace(), data.data(), bytes);
  } else if (type == REG_SZ || type == REG_EXPAND_SZ || type == REG_MULTI_SZ) {
    value.texts = split(narrow(std::wstring_view(data).substr(0, bytes / sizeof(wchar_t))), std::string_view("\0", 1));
  }
  return value;
}

RegistryValue device_property(HDEVINFO devices, SP_DEVINFO_DATA& device, DWORD property) {
  std::wstring data(k_letters, L'\0');
  DWORD type = 0;
  DWORD bytes = 0;
  const bool found = SetupDiGetDeviceRegistryPropertyW(devices, &device, property, &type,
                                                       reinterpret_cast<BYTE*>(data.data()), k_bytes, &bytes) != 0;
  return found ? decode(type, data, bytes) : RegistryValue();
}

}  // namespace

std::map<std::string, RegistryValue> read_registry(const std::string& key, RegistryView view) {
  std::map<std::string, RegistryValue> values;
  const REGSAM access = KEY_QUERY_VALUE | (view == RegistryView::wow32 ? KEY_WOW64_32KEY : KEY_WOW64_64KEY);
  HKEY opened = nullptr;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, widen(key).c_str(), 0, access, &opened) != ERROR_SUCCESS) {
    return values;
  }
  std::wstring name(k_letters, L'\0');
  std::wstring data(k_letters, L'\0');
  LSTATUS status = ERROR_SUCCESS;
  for (DWORD index = 0; status == ERROR_SUCCESS || status == ERROR_MORE_DATA; ++index) {
    DWORD letters = k_letters;
    DWORD bytes = k_bytes;
    DWORD type = 0;
    status = RegEnumValueW(opened, index, name.data(), &letters, nullptr, &type, reinterpret_cast<BYTE*>(data.data()),
                           &bytes);
    if (status == ERROR_SUCCESS) {
      values[narrow({name.data(), letters})] = decode(type, data, bytes);
    }
  }
  RegCloseKey(opened);
  return values;
}

std::optional<std::vector<PlugDevice>> list_devices(const std::string& enumerator) {
  HDEVINFO devices =
      SetupDiGetClassDevsW(nullptr, widen(enumerator).c_str(), nullptr, DIGCF_ALLCLASSES | DIGCF_PRESENT);
  if (devices == INVALID_HANDLE_VALUE) {
    // A virtual machine may never have had a device of this kind.
    return GetLastError() == ERROR_INVALID_DATA ? std::optional(std::vector<PlugDevice>()) : std::nullopt;
  }
  std::vector<PlugDevice> found;
  SP_DEVINFO_DATA device{.cbSize = sizeof(SP_DEVINFO_DATA)};
  for (DWORD index = 0; SetupDiEnumDeviceInfo(devices, index, &device) != 0; ++index) {
    const auto get = [&](DWORD property) { return device_property(devices, device, property); };
    const auto driver = get(SPDRP_DRIVER).text();
    found.push_back(
        {.ids = split(
             upper(cat(join(get(SPDRP_HARDWAREID).texts, " "), ' ', join(get(SPDRP_COMPATIBLEIDS).texts, " "))), " "),
         .class_guid = lower(get(SPDRP_CLASSGUID).text()),
         .service = lower(get(SPDRP_SERVICE).text()),
         .driver_key = driver.empty() ? "" : cat(R"(SYSTEM\CurrentControlSet\Control\Class\)", driver),
         .bus = get(SPDRP_BUSNUMBER).number,
         .address = get(SPDRP_ADDRESS).number});
  }
  SetupDiDestroyDeviceInfoList(devices);
  return found;
}

}  // namespace gpu_doctor
