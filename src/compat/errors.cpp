#include "compat/errors.hpp"

#include "base/text.hpp"
#include "logs/vendor_errors.hpp"

namespace gpu_doctor {
namespace {

std::string_view api_of(std::string_view call) {
  for (const std::string_view api : {"nvrtc", "nvml"}) {
    if (call.starts_with(api)) {
      return api;
    }
  }
  return call.starts_with("cuda") ? "runtime" : call.starts_with("cl") ? "opencl" : "driver";
}

}  // namespace

std::string error_name(std::string_view api, int code) {
  static const auto k_errors = load_vendor_errors();
  const auto* error = find_vendor_error(k_errors, api, code);
  return error != nullptr ? cat(error->name, " (", code, ')') : cat("error ", code);
}

bool is_toolkit_call(std::string_view call) {
  // Where several threads stopped, one that is in the driver decides.
  const auto calls = split(replace_all(call, " and ", "\n"), "\n");
  return std::all_of(calls.begin(), calls.end(), [](const std::string& it) {
    return contains(it, "nvrtc") || contains(it, "cudart") || it.starts_with("cuda");
  });
}

std::string describe_outcome(const Outcome& outcome) {
  if (outcome.call.empty()) {
    return outcome.wrong ? outcome.detail : "passed";
  }
  if (outcome.code == 0) {
    return cat(outcome.call, ' ', outcome.detail);
  }
  return cat(outcome.call, " returned ", error_name(api_of(outcome.call), outcome.code));
}

}  // namespace gpu_doctor
