#pragma once

#include <deque>

#include "binary/elf.hpp"
#include "binary/loader_cache.hpp"

namespace gpu_doctor {

/// "cublasLt" for libcublasLt.so.13 or cublasLt64_13.dll.
std::string library_stem(std::string_view file_name);
/// Whether a file name is that of a toolkit library, cuDNN or NCCL. The driver's libraries are not.
bool is_cuda_library(std::string_view file_name);

/// Works out which CUDA libraries glibc's loader would give one process, from their files alone. A name that is loaded
/// wins. Then come the DT_RPATH of the requester and of those that loaded it (unless it has a DT_RUNPATH),
/// LD_LIBRARY_PATH, its DT_RUNPATH, ld.so.cache and the default folders.
class LoaderModel {
 public:
  struct Object {
    std::string path;
    DynamicEntries entries;
    const Object* loader = nullptr;
  };

  /// The first request for one name.
  struct Request {
    std::string name;
    const Object* requester = nullptr;
    const Object* found = nullptr;
  };

  LoaderModel(const std::string& program, Strings library_path);

  /// Loads a file with what it needs, breadth-first. Null if it is not a library for this processor.
  const Object* load(const std::string& path);
  /// As dlopen of a bare name from `requester`, or from the program if that is null.
  const Object* open(const std::string& name, const Object* requester);
  /// The file that `open` would pick, or empty text. Nothing is loaded.
  std::string locate(const std::string& name, const Object* requester = nullptr);
  const Object* loaded(std::string_view name) const;

  const std::vector<Request>& requests() const { return m_requests; }
  const LoaderCache& cache();

 private:
  std::optional<DynamicEntries> read(const std::string& path);
  Strings folders_for(const Object* requester) const;
  const Object* add(const std::string& path, const Object* loader);
  const Object* request(const std::string& name, const Object* requester);
  void load_needs(std::size_t first);

  Object m_program;
  Strings m_library_path;
  std::optional<std::pair<int, bool>> m_processor;  ///< machine and width of the first file read
  std::optional<LoaderCache> m_cache;
  std::deque<Object> m_objects;
  std::vector<Request> m_requests;
};

}  // namespace gpu_doctor
