#pragma once

#include "probes/python/loader.hpp"
#include "probes/python/packages.hpp"

namespace gpu_doctor {

/// Follows one framework's start-up through an environment, and reports which CUDA libraries it ends up with.
class LibrarySearch {
 public:
  using Object = LoaderModel::Object;

  LibrarySearch(const PythonLayout& layout, const Packages& packages, const VariableChanges& changes);

  /// The file name of a library in a CUDA release, on this system. The number in it is not always CUDA's major.
  std::string name_of(std::string_view stem, const Version& cuda, int cudnn_major = 0) const;

  /// Loads a library of the framework, with what it needs.
  const Object* load(const std::string& path);
  /// Loads the copies in NVIDIA's wheels by path, in the order in which a Python source names them.
  void preload_named_in(std::string_view source);
  /// As dlopen from the first of `requesters` that finds it.
  void open(const std::string& name, const std::vector<const Object*>& requesters = {});
  /// As NVIDIA's cuda-pathfinder: the wheels, conda, the loader, then CUDA_HOME and CUDA_PATH.
  void find_like_pathfinder(const std::string& name);
  /// Marks a library that only some features need.
  void make_optional(const std::string& name) { m_optional.push_back(name); }
  bool lacks_any() const;

  /// The toolkits that variables, PATH and the usual places lead to.
  Strings toolkit_roots() const;
  /// Whether the loader finds this name.
  bool reaches(const std::string& name) { return !m_loader.locate(name).empty(); }
  /// The link-time stub that the name libcuda.so leads to, if it does.
  std::optional<LibraryLookup> driver_stub();
  /// The CUDA releases of the runtimes that the loader finds by itself.
  std::vector<Version> system_runtimes();
  /// Also opens the parts of cuDNN, as its first use does.
  std::vector<LibraryLookup> finish();

 private:
  Strings own_copies(std::string_view pattern) const;
  Strings toolkit_copies(std::string_view pattern) const;
  Strings loader_copies(std::string_view pattern);
  void open_dll(const std::string& name, const std::string& needed_by, Strings candidates);
  void explain_absence(LibraryLookup& lookup);
  void compare_with_own_copy(LibraryLookup& lookup, const Object& requester) const;

  const PythonLayout& m_layout;
  const Packages& m_packages;
  const VariableChanges& m_changes;
  Strings m_library_path;
  LoaderModel m_loader;
  Strings m_optional;
  std::vector<LibraryLookup> m_dlls;
};

}  // namespace gpu_doctor
