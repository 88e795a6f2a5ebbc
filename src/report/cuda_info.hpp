#pragma once

#include "judge/gpus.hpp"

namespace gpu_doctor {

struct Property {
  std::string section;
  std::string label;
  Fact<std::string> value;  ///< not known where the driver does not give it
};

/// Everything that `info` prints of one GPU. Every GPU has the same rows, in the same order.
std::vector<Property> gpu_properties(const Matrix& matrix, const Gpu& gpu);

/// Two operations a cycle on each FP32 core, in 10^12 a second.
Fact<double> peak_fp32_rate(const Matrix& matrix, const CudaDevice& device);

}  // namespace gpu_doctor
