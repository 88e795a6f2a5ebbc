#pragma once

#include "compat/matrix.hpp"
#include "facts/snapshot.hpp"

namespace gpu_doctor {

/// One NVIDIA GPU or MIG instance, joined from every source that saw it. It points into the snapshot.
struct Gpu {
  std::string name;
  Fact<Version> capability;
  bool capability_inferred = false;
  Fact<std::int64_t> memory_bytes;
  Fact<std::int64_t> free_bytes;
  const PciDevice* pci = nullptr;
  const NvmlDevice* nvml = nullptr;
  const CudaDevice* cuda = nullptr;
  bool in_use = false;   ///< programs get it, or would if CUDA started
  bool primary = false;  ///< it is CUDA's device 0, or would be

  /// "GPU 0 (NVIDIA H100)"
  std::string label() const;
  /// False only if a probe showed that it cannot run a kernel.
  bool may_work() const;
};

/// Joins by UUID or PCI address, never by ordinal. With `device` (an index, a UUID's prefix or a MIG instance's) only
/// that GPU is returned, or none.
std::vector<Gpu> join_gpus(const Matrix& matrix, const Snapshot& snapshot, std::string_view device = "");

/// Whether `--device` or an entry of CUDA_VISIBLE_DEVICES starts this UUID.
bool names_uuid(std::string_view text, std::string_view uuid);

struct Driver {
  Fact<Version> version;
  Fact<Version> cuda;          ///< the newest CUDA that it supports
  bool cuda_observed = false;  ///< the driver said so itself, rather than the table
  Fact<Version> library;       ///< the version in the name of the libcuda that loaded
};

Driver derive_driver(const Matrix& matrix, const Snapshot& snapshot);

/// The GPUs in use and the driver, as `--gpu` and `--driver` would name them.
Described describe_hardware(const Matrix& matrix, const Snapshot& snapshot);

/// `known`, with whatever `named` gives in the place of its own.
Described overlay(Described known, const Described& named);

/// Puts named hardware in the place of everything that was probed about GPUs and the driver.
void replace_hardware(Snapshot& snapshot, Described described);

}  // namespace gpu_doctor
