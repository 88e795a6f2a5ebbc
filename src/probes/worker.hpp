#pragma once

#include "base/result.hpp"
#include "facts/snapshot.hpp"
#include "probes/context.hpp"

// No vendor library is loaded in the main process. A worker is this program, started again; gpuapi/announce.hpp
// describes what it sends.

namespace gpu_doctor {

constexpr std::string_view k_worker_command = "--internal-worker";

struct WorkerJob {
  Strings arguments;  ///< the worker's name, then its own
  Deadline deadline;
  VariableChanges variables;
  std::function<void(std::string_view)> on_facts;  ///< may be empty
};

struct WorkerResult {
  std::string facts;  ///< the last that it published; empty if none
  /// Absent if it finished, and unknown if it stopped outside any vendor call.
  Fact<Interruption> interruption;

  template <class Part>
  Part part() const {
    try {
      return facts.empty() ? Part() : part_from_text<Part>(facts);
    } catch (const UsageError&) {
      return {};  // a vendor library wrote over our channel
    }
  }
};

WorkerResult run_worker(const ProbeContext& context, WorkerJob job);

/// The main function of a worker. `arguments` are a WorkerJob's.
[[noreturn]] void serve_as_worker(const Strings& arguments);

}  // namespace gpu_doctor
