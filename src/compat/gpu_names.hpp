#pragma once

#include "base/result.hpp"
#include "compat/matrix.hpp"
#include "facts/snapshot.hpp"

namespace gpu_doctor {

/// A product name as a driver, lspci or a person writes it ("RTX 4090", "Tesla V100-SXM2-16GB"), or a target.
/// The error lists the nearest names.
Result<DescribedGpu> parse_gpu(const Matrix& matrix, std::string_view text);

struct PciModel {
  std::string name;
  Fact<Version> capability;
  bool inferred = false;  ///< from the id's neighbours
};

/// What an NVIDIA PCI device id is.
PciModel identify_pci(const Matrix& matrix, const std::string& device_id);

/// "consumer", "data-centre", ...; empty for a name that the matrix lacks.
std::string gpu_segment(const Matrix& matrix, std::string_view name);

}  // namespace gpu_doctor
