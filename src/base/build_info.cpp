#include "base/build_info.hpp"

namespace gpu_doctor {

std::string_view tool_version() {
  return GPU_DOCTOR_VERSION;
}

}  // namespace gpu_doctor
