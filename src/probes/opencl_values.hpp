#pragma once

#include <string>
#include <string_view>

#include "facts/opencl_properties.hpp"

namespace gpu_doctor {

/// The bytes that OpenCL answered for a property, as the text that OpenclProperties holds.
std::string opencl_value_text(const OpenclProperty& property, std::string_view bytes);

}  // namespace gpu_doctor
