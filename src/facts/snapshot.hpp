#pragma once

#include "base/json.hpp"
#include "facts/cuda.hpp"
#include "facts/opencl.hpp"
#include "facts/python.hpp"
#include "facts/request.hpp"
#include "facts/system.hpp"
#include "facts/toolchain.hpp"

namespace gpu_doctor {

struct DescribedGpu {
  std::string name;
  std::vector<Version> capabilities;  ///< several where products share the name
  Fact<std::int64_t> memory_bytes;

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("capabilities", self.capabilities);
    visit("memory_bytes", self.memory_bytes);
  }
};

/// GPUs and a driver that were named rather than probed.
struct Described {
  Fact<std::vector<DescribedGpu>> gpus;
  Fact<Version> driver;
  Fact<Version> driver_cuda;

  static void fields(auto& self, auto&& visit) {
    visit("gpus", self.gpus);
    visit("driver", self.driver);
    visit("driver_cuda", self.driver_cuda);
  }
};

/// Everything that was observed, and nothing that was derived, so that an old snapshot gains from new rules.
struct Snapshot {
  std::string label;
  Request request;  ///< what it was taken for
  System system;
  Hardware hardware;
  Cuda cuda;
  Nvml nvml;
  Fact<Opencl> opencl;
  Toolchain toolchain;
  Fact<Python> python;
  Fact<Described> described;

  static void fields(auto& self, auto&& visit) {
    visit("label", self.label);
    visit("request", self.request);
    visit("system", self.system);
    visit("hardware", self.hardware);
    visit("cuda", self.cuda);
    visit("nvml", self.nvml);
    visit("opencl", self.opencl);
    visit("toolchain", self.toolchain);
    visit("python", self.python);
    visit("described", self.described);
  }
};

/// One machine and one question: all that a verdict depends on.
struct Case {
  Snapshot snapshot;
  Request request;
};

constexpr int k_snapshot_format = 1;

Json snapshot_to_json(const Snapshot& snapshot);
/// Unknown keys are ignored. Throws a UsageError that starts with `source`.
Snapshot snapshot_from_json(const Json& json, std::string_view source);

/// The JSON form of the parts that workers send. Instantiated beside the snapshot's own, which is slow to compile.
template <class Part>
std::string part_to_text(const Part& part);
template <class Part>
Part part_from_text(std::string_view text);

}  // namespace gpu_doctor
