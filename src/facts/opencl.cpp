#include "facts/opencl.hpp"

namespace gpu_doctor {

bool has_fp64(const OpenclDevice& device) {
  return !property(device.properties, "CL_DEVICE_DOUBLE_FP_CONFIG").empty() ||
         contains(property(device.properties, "CL_DEVICE_EXTENSIONS"), "_fp64");
}

std::vector<const OpenclPlatform*> Opencl::platforms() const {
  std::vector<const OpenclPlatform*> found;
  const auto take = [&](const OpenclRun& source) {
    for (const auto& platform : source.platforms) {
      found.push_back(&platform);
    }
  };
  for (const auto& icd : icds) {
    if (icd.alone) {
      take(*icd.alone);
    }
  }
  if (found.empty()) {
    take(run);
  }
  return found;
}

}  // namespace gpu_doctor
