#pragma once

#include <string>

#include "base/result.hpp"

namespace gpu_doctor {

/// A shared library, loaded by the system's own loader and never unloaded. Only workers load any.
class Library {
 public:
  /// `name` is a path, or a name for the loader to search. The error is `not_found` only if that file itself is
  /// missing, rather than something that it needs.
  static Result<Library> open(const std::string& name);

  /// Null if it has no such symbol.
  void* symbol(const char* name) const;
  /// The file that the loader picked, with links kept.
  std::string path() const;

 private:
  explicit Library(void* handle) : m_handle(handle) {}
  void* m_handle;
};

}  // namespace gpu_doctor
