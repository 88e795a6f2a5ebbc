#pragma once

#include <span>
#include <string_view>

namespace gpu_doctor {

/// The names of a property's bits from bit 0, or of its values from `first`.
struct OpenclNames {
  std::string_view prefix;
  std::string_view words;
  unsigned first = 0;
};

/// One row of what clGetPlatformInfo or clGetDeviceInfo answers.
struct OpenclProperty {
  enum class Kind { text, number, bytes, hex, truth, sizes, flags, choices, named_versions, uuid, pci_address };

  std::string_view name;
  unsigned id;
  Kind kind;
  std::string_view needs;  ///< the OpenCL version or the extension that brought it
  OpenclNames names;
};

std::span<const OpenclProperty> opencl_platform_properties();
std::span<const OpenclProperty> opencl_device_properties();

}  // namespace gpu_doctor
