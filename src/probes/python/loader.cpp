#include "probes/python/loader.hpp"

#include <array>

#include "base/path.hpp"
#include "platform/files.hpp"

namespace gpu_doctor {
namespace {

constexpr std::array k_stems = {"cudart",   "cublas",       "cublasLt", "cufft",     "curand", "cusolver",
                                "cusparse", "cusparseLt",   "cufile",   "cupti",     "nccl",   "nvJitLink",
                                "nvrtc",    "nvshmem_host", "nvvm",     "nvToolsExt"};
constexpr std::array k_default_folders = {"/lib64", "/usr/lib64", "/lib", "/usr/lib"};
constexpr std::size_t k_object_limit = 200;
constexpr std::size_t k_folder_limit = 1000;

/// The libraries through which a framework reaches CUDA's.
bool is_followed(std::string_view name) {
  return is_cuda_library(name) || name.starts_with("libtorch") || name.starts_with("libc10_cuda");
}

void add_folders(Strings& folders, const std::optional<std::string>& list, const std::string& owner) {
  const auto origin = parent_path(owner);
  for (const auto& entry : split(list.value_or(""), ":")) {
    if (folders.size() < k_folder_limit) {
      add_once(folders, replace_all(replace_all(entry, "${ORIGIN}", origin), "$ORIGIN", origin));
    }
  }
}

}  // namespace

std::string library_stem(std::string_view file_name) {
  if (file_name.ends_with(".dll")) {
    return std::string(before(file_name, "64_"));
  }
  consume(file_name, "lib");
  return std::string(before(file_name, ".so"));
}

bool is_cuda_library(std::string_view file_name) {
  const auto stem = library_stem(file_name);
  return has(k_stems, stem) || stem == "cudnn" || stem.starts_with("cudnn_");
}

LoaderModel::LoaderModel(const std::string& program, Strings library_path) : m_library_path(std::move(library_path)) {
  m_program = {program, read(program).value_or(DynamicEntries{})};
}

std::optional<DynamicEntries> LoaderModel::read(const std::string& path) {
  if (!is_file(path)) {
    return std::nullopt;
  }
  return attempt([&]() -> std::optional<DynamicEntries> {
           const Elf elf(Bytes::of_file(path));
           const std::pair processor{elf.machine(), elf.is_64_bit()};
           m_processor = m_processor.value_or(processor);
           return m_processor == processor ? std::optional(elf.dynamic_entries()) : std::nullopt;
         })
      .value_or(std::nullopt);
}

const LoaderCache& LoaderModel::cache() {
  if (!m_cache) {
    const auto bytes = read_file(system_path("/etc/ld.so.cache")).value_or("");
    m_cache = attempt([&] { return parse_loader_cache(bytes); }).value_or({});
  }
  return *m_cache;
}

Strings LoaderModel::folders_for(const Object* requester) const {
  Strings folders;
  for (const auto* object = requester; object != nullptr && !requester->entries.runpath; object = object->loader) {
    add_folders(folders, object->entries.runpath ? std::nullopt : object->entries.rpath, object->path);
  }
  extend(folders, m_library_path);
  add_folders(folders, requester->entries.runpath, requester->path);
  return folders;
}

std::string LoaderModel::locate(const std::string& name, const Object* requester) {
  if (const auto* object = loaded(name)) {
    return object->path;
  }
  for (const auto& folder : folders_for(requester != nullptr ? requester : &m_program)) {
    if (const auto path = join_path(folder, name); read(path)) {
      return path;
    }
  }
  const auto cached = cache().find(name);
  auto paths = cached != cache().end() ? cached->second : Strings();
  for (const auto* folder : k_default_folders) {
    paths.push_back(join_path(folder, name));
  }
  const auto* path = find_first(paths, [&](const std::string& it) { return read(system_path(it)).has_value(); });
  return path != nullptr ? system_path(*path) : "";
}

const LoaderModel::Object* LoaderModel::loaded(std::string_view name) const {
  return find_first(m_objects,
                    [&](const Object& it) { return it.entries.soname == name || file_name(it.path) == name; });
}

const LoaderModel::Object* LoaderModel::add(const std::string& path, const Object* loader) {
  auto entries = m_objects.size() < k_object_limit ? read(path) : std::nullopt;
  return entries ? &m_objects.emplace_back(Object{path, std::move(*entries), loader}) : nullptr;
}

const LoaderModel::Object* LoaderModel::request(const std::string& name, const Object* requester) {
  const auto* found = loaded(name);
  found = found != nullptr ? found : add(locate(name, requester), requester);
  auto* earlier = find_first(m_requests, [&](const Request& it) { return it.name == name; });
  if (earlier != nullptr && earlier->found == nullptr) {
    earlier->found = found;
  } else if (earlier == nullptr && is_cuda_library(name)) {
    m_requests.push_back({name, requester, found});
  }
  return found;
}

void LoaderModel::load_needs(std::size_t first) {
  for (auto index = first; index < m_objects.size(); ++index) {
    for (const auto& name : m_objects[index].entries.needed) {
      if (is_followed(name)) {
        request(name, &m_objects[index]);
      }
    }
  }
}

const LoaderModel::Object* LoaderModel::load(const std::string& path) {
  const auto* known = loaded(file_name(path));
  if (known != nullptr && real_path(known->path) == real_path(path)) {
    return known;
  }
  const auto first = m_objects.size();
  const auto* object = add(path, &m_program);
  if (object != nullptr && is_cuda_library(file_name(path))) {
    request(object->entries.soname.empty() ? file_name(path) : object->entries.soname, &m_program);
  }
  load_needs(first);
  return object;
}

const LoaderModel::Object* LoaderModel::open(const std::string& name, const Object* requester) {
  const auto first = m_objects.size();
  const auto* object = request(name, requester != nullptr ? requester : &m_program);
  load_needs(first);
  return object;
}

}  // namespace gpu_doctor
