#pragma once

#include <map>

#include "base/fact.hpp"
#include "base/text.hpp"
#include "facts/outcome.hpp"

namespace gpu_doctor {

/// Keyed by CL_* names. Numbers are decimal, truth is CL_TRUE or CL_FALSE, and flags are joined with " | ".
using OpenclProperties = std::map<std::string, std::string>;

inline std::string property(const OpenclProperties& properties, const std::string& name) {
  const auto found = properties.find(name);
  return found == properties.end() ? "" : found->second;
}

struct OpenclDevice {
  OpenclProperties properties;
  std::map<std::string, int> errors;  ///< properties that it should have and did not give
  Fact<Outcome> kernel;

  bool is_gpu() const { return contains(property(properties, "CL_DEVICE_TYPE"), "GPU"); }

  static void fields(auto& self, auto&& visit) {
    visit("properties", self.properties);
    visit("errors", self.errors);
    visit("kernel", self.kernel);
  }
};

bool has_fp64(const OpenclDevice& device);

struct OpenclPlatform {
  OpenclProperties properties;
  int code = 0;  ///< of clGetDeviceIDs
  std::vector<OpenclDevice> devices;

  static void fields(auto& self, auto&& visit) {
    visit("properties", self.properties);
    visit("code", self.code);
    visit("devices", self.devices);
  }
};

/// What one process saw through the ICD loader.
struct OpenclRun {
  Fact<std::string> loader;
  Fact<std::string> load_error;
  Fact<int> code;  ///< of clGetPlatformIDs
  std::vector<OpenclPlatform> platforms;
  std::map<std::string, std::string> load_errors;  ///< by ICD library; empty text for one that loads
  Fact<Interruption> interruption;

  static void fields(auto& self, auto&& visit) {
    visit("loader", self.loader);
    visit("load_error", self.load_error);
    visit("code", self.code);
    visit("platforms", self.platforms);
    visit("load_errors", self.load_errors);
    visit("interruption", self.interruption);
  }
};

/// A registered implementation.
struct Icd {
  std::string file;  ///< what registers it
  std::string library;
  Fact<OpenclRun> alone;  ///< tried when the run with all of them did not finish

  static void fields(auto& self, auto&& visit) {
    visit("file", self.file);
    visit("library", self.library);
    visit("alone", self.alone);
  }
};

struct Opencl {
  OpenclRun run;  ///< in the user's own environment
  std::vector<Icd> icds;
  Fact<std::string> nvidia_library;  ///< NVIDIA's implementation, registered or not

  /// The platforms of `run` or, where that broke off, of each implementation alone.
  std::vector<const OpenclPlatform*> platforms() const;

  static void fields(auto& self, auto&& visit) {
    visit("run", self.run);
    visit("icds", self.icds);
    visit("nvidia_library", self.nvidia_library);
  }
};

}  // namespace gpu_doctor
