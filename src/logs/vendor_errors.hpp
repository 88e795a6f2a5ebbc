#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace gpu_doctor {

/// A row of data/errors.json.
struct VendorError {
  std::string api;  ///< driver, runtime, nvrtc, nvml or opencl
  int code = 0;
  std::string name;
  Strings messages;               ///< the vendor's wordings, newest first
  std::vector<int> former_codes;  ///< the runtime renumbered its errors in CUDA 10.1

  static void fields(auto& self, auto&& visit) {
    visit("api", self.api);
    visit("code", self.code);
    visit("name", self.name);
    visit("messages", self.messages);
    visit("former_codes", self.former_codes);
  }

  /// "cudaErrorNoDevice (100: no CUDA-capable device is detected)"
  std::string text() const;
};

std::vector<VendorError> load_vendor_errors();

/// The error that has this number now, else the one that had it formerly, else null.
const VendorError* find_vendor_error(const std::vector<VendorError>& errors, std::string_view api, std::int64_t code);

}  // namespace gpu_doctor
