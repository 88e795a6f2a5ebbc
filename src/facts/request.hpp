#pragma once

#include "base/text.hpp"

namespace gpu_doctor {

/// What the user asked about, as typed. Empty means "not given".
struct Request {
  Strings purposes;    ///< those of run, build and opencl in --for
  Strings frameworks;  ///< the rest of --for
  Strings requirements;
  std::string cuda;
  std::string host_compiler;
  std::string arch;
  std::string standard;
  std::string flags;
  std::string build_system;
  std::string build_dir;
  std::string source;
  std::string python;
  std::string device;

  bool names_purposes() const { return !purposes.empty() || !frameworks.empty(); }
  /// PyCUDA runs nvcc whenever a program starts.
  bool runs_nvcc() const {
    return find_first(frameworks, [](const std::string& it) { return it.starts_with("pycuda"); }) != nullptr;
  }
  bool describes_build() const {
    return !cat(cuda, host_compiler, arch, standard, flags, build_system, build_dir, source).empty();
  }
  bool uses_cmake() const { return build_system == "cmake" || (build_system.empty() && !build_dir.empty()); }

  static void fields(auto& self, auto&& visit) {
    visit("purposes", self.purposes);
    visit("frameworks", self.frameworks);
    visit("requirements", self.requirements);
    visit("cuda", self.cuda);
    visit("host_compiler", self.host_compiler);
    visit("arch", self.arch);
    visit("standard", self.standard);
    visit("flags", self.flags);
    visit("build_system", self.build_system);
    visit("build_dir", self.build_dir);
    visit("source", self.source);
    visit("python", self.python);
    visit("device", self.device);
  }
};

}  // namespace gpu_doctor
