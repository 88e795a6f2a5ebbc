#pragma once

#include "probes/python/library_search.hpp"

namespace gpu_doctor {

/// The reading of one installed framework, with the steps that several frameworks share.
struct Examination {
  const PythonLayout& layout;
  const Packages& packages;
  const VariableChanges& changes;
  Deadline deadline;
  const Packages::Entry& entry;
  InstalledFramework result;
  LibrarySearch search{layout, packages, changes};

  /// Empty if it is not set.
  std::string variable(const std::string& name) const { return get_variable(name, changes).value_or(""); }
  /// The lowest version of a package that `owner` asks for, under any extra.
  static Fact<Version> floor_of(const Packages::Entry& owner, std::string_view pattern);

  /// Takes the device code from the first of these libraries that has any.
  void read_code(const Strings& libraries);
  /// Ends the library search. The NVRTC that it found counts as the compiler if `compiles_with_nvrtc`.
  void finish_libraries(bool compiles_with_nvrtc);
  void add_ptxas(const std::string& path, std::optional<Version> from = {}, std::string selected_by = {});
  /// The first file that matches `pattern` under one of `roots`. If there is none, `part` is recorded as missing.
  std::string require_part(const std::string& part, Strings roots, std::string_view pattern);
};

// Each fills `result` as its framework's own start-up code would see the environment.
void examine_torch(Examination& it);
void examine_vllm(Examination& it);
void examine_jax(Examination& it);
void examine_tensorflow(Examination& it);
void examine_cupy(Examination& it);
void examine_numba(Examination& it);
void examine_triton(Examination& it);
void examine_pycuda(Examination& it);
void examine_onnxruntime(Examination& it);

/// Records what Triton lacks to build its launcher. vLLM needs the same.
void check_triton_host(Examination& it);

}  // namespace gpu_doctor
