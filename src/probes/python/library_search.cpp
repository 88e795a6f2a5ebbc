#include "probes/python/library_search.hpp"

#include "base/path.hpp"
#include "binary/coff.hpp"
#include "platform/files.hpp"
#include "probes/python/library_files.hpp"

namespace gpu_doctor {
namespace {

Strings library_path_entries(const VariableChanges& changes) {
  const auto value = get_variable("LD_LIBRARY_PATH", changes).value_or("");
  auto entries = split(value, ":;");
  // An empty entry means the working folder.
  if (value.starts_with(':') || value.ends_with(':') || contains(value, "::")) {
    entries.emplace_back(".");
  }
  return entries;
}

std::string first_of(const Strings& paths) {
  return paths.empty() ? "" : paths.front();
}

}  // namespace

LibrarySearch::LibrarySearch(const PythonLayout& layout, const Packages& packages, const VariableChanges& changes)
    : m_layout(layout),
      m_packages(packages),
      m_changes(changes),
      m_library_path(library_path_entries(changes)),
      m_loader(layout.binary, m_library_path) {
  for (const auto& path : split(get_variable("LD_PRELOAD", changes).value_or(""), ": ")) {
    m_loader.load(has_separator(path) ? path : m_loader.locate(path));
  }
}

std::string LibrarySearch::name_of(std::string_view stem, const Version& cuda, int cudnn_major) const {
  const int major = cuda[0];
  std::string number = cat(major);
  if (stem == "cudnn") {
    number = cat(cudnn_major);
  } else if (stem == "nvvm") {
    number = m_layout.is_windows ? "4.0" : "4";
  } else if (stem == "cufft") {
    number = cat(std::max(major - 1, 10));
  } else if (stem == "cusolver") {
    number = major > 11 ? cat(major - 1) : cuda.at_least({11, 1}) ? "11" : "10";
  } else if (stem == "cusparse") {
    number = cat(std::min(major, 12));
  } else if (stem == "nvrtc" || stem == "cudart") {
    const auto shared = stem == "cudart" ? "11.0" : cuda.at_least({11, 2}) ? "11.2" : cuda.prefix(2).text();
    const bool shows_minor = major < 12 || (m_layout.is_windows && stem == "nvrtc");
    number = major == 11 ? shared : shows_minor ? cat(major, ".", major < 11 ? cuda[1] : 0) : number;
  }
  if (m_layout.is_windows) {
    return cat(stem, "64_", replace_all(number, ".", ""), stem == "nvrtc" || stem == "nvvm" ? "_0" : "", ".dll");
  }
  return cat("lib", stem, ".so.", number);
}

Strings LibrarySearch::toolkit_roots() const {
  Strings roots;
  for (const auto* name : {"CUDA_HOME", "CUDA_PATH"}) {
    roots.push_back(get_variable(name, m_changes).value_or(""));
  }
  roots.push_back(parent_path(parent_path(real_path(find_program("nvcc", m_changes).value_or("")))));
  roots.push_back(m_layout.python.kind == "conda" ? m_layout.python.prefix : "");
  extend(roots, glob(system_path("/usr/local/cuda*")));
  roots.push_back(system_path("/opt/cuda"));
  std::erase_if(roots, [](const std::string& root) { return !is_folder(root); });
  return roots;
}

Strings LibrarySearch::own_copies(std::string_view pattern) const {
  Strings found;
  for (const auto* folder : {"nvidia/*/lib", "nvidia/*/nvvm/lib64", "cusparselt/lib", "nvidia/*/bin",
                             "nvidia/*/bin/x86_64", "nvidia/*/nvvm/bin"}) {
    if (contains(folder, "bin") == m_layout.is_windows) {
      extend(found, m_packages.files(cat(folder, "/", pattern)));
    }
  }
  return found;
}

Strings LibrarySearch::toolkit_copies(std::string_view pattern) const {
  Strings found;
  for (const auto& root : toolkit_roots()) {
    for (const auto* folder :
         {"lib64", "lib", "nvvm/lib64", "bin", "bin/x64", "nvvm/bin", "nvvm/bin/x64", "Library/bin"}) {
      if (contains(folder, "bin") == m_layout.is_windows) {
        extend(found, glob(join_path(root, cat(folder, "/", pattern))));
      }
    }
  }
  return found;
}

Strings LibrarySearch::loader_copies(std::string_view pattern) {
  Strings found;
  for (const auto& folder : m_library_path) {
    extend(found, glob(join_path(folder, pattern)));
  }
  for (const auto& [name, paths] : m_loader.cache()) {
    extend(found, matches_glob(pattern, name) ? paths : Strings());
  }
  return found;
}

std::optional<LibraryLookup> LibrarySearch::driver_stub() {
  const auto is_stub = [](const std::string& path) { return is_file(path) && contains(real_path(path), "/stubs/"); };
  LibraryLookup stub{.name = "libcuda.so", .path = m_loader.locate("libcuda.so")};
  std::copy_if(m_library_path.begin(), m_library_path.end(), std::back_inserter(stub.path_entries),
               [&](const std::string& folder) { return is_stub(join_path(folder, stub.name)); });
  return is_stub(stub.path) ? std::optional(stub) : std::nullopt;
}

std::vector<Version> LibrarySearch::system_runtimes() {
  std::vector<Version> versions;
  for (const auto& path : loader_copies("libcudart.so.*")) {
    if (const auto version = Version::parse(after(file_name(real_path(path)), ".so."))) {
      add_once(versions, version->prefix(2));
    }
  }
  return versions;
}

const LibrarySearch::Object* LibrarySearch::load(const std::string& path) {
  if (!m_layout.is_windows) {
    return m_loader.load(path);
  }
  for (const auto& name : attempt([&] { return Coff(Bytes::of_file(path)).imports(); }).value_or({})) {
    if (is_cuda_library(name)) {
      open_dll(name, file_name(path), glob(join_path(parent_path(path), name)));
    }
  }
  return nullptr;
}

void LibrarySearch::open_dll(const std::string& name, const std::string& needed_by, Strings candidates) {
  for (const auto& folder : split_search_path(get_variable("PATH", m_changes).value_or(""))) {
    extend(candidates, glob(join_path(folder, name)));
  }
  if (find_first(m_dlls, [&](const LibraryLookup& it) { return it.name == name; }) == nullptr) {
    m_dlls.push_back({.name = name, .needed_by = needed_by, .path = first_of(candidates)});
  }
}

void LibrarySearch::preload_named_in(std::string_view source) {
  for (source = after(source, "\"lib"); !source.empty(); source = after(source, "\"lib")) {
    // A source may write a pattern: "libcublas.so.*[0-9]".
    if (const auto name = cat("lib", before(before(source, "\""), "[")); is_cuda_library(name)) {
      m_loader.load(first_of(own_copies(name)));
    }
  }
}

void LibrarySearch::open(const std::string& name, const std::vector<const Object*>& requesters) {
  if (m_layout.is_windows) {
    open_dll(name, "", {});
    return;
  }
  const auto* finder = find_first(requesters, [&](const Object* it) { return !m_loader.locate(name, it).empty(); });
  m_loader.open(name, finder != nullptr ? *finder : requesters.empty() ? nullptr : requesters.front());
}

void LibrarySearch::find_like_pathfinder(const std::string& name) {
  auto candidates = own_copies(name);
  if (m_layout.python.kind == "conda") {
    for (const auto* folder : {"lib", "nvvm/lib64"}) {
      extend(candidates, glob(join_path(m_layout.python.prefix, cat(folder, "/", name))));
    }
  }
  if (candidates.empty() && !reaches(name)) {
    candidates = toolkit_copies(name);
  }
  if (m_layout.is_windows) {
    open_dll(name, "", candidates);
  } else if (m_loader.loaded(name) != nullptr || m_loader.load(first_of(candidates)) == nullptr) {
    open(name);
  }
}

bool LibrarySearch::lacks_any() const {
  return find_first(m_loader.requests(), [](const LoaderModel::Request& it) { return it.found == nullptr; }) != nullptr;
}

void LibrarySearch::explain_absence(LibraryLookup& lookup) {
  const auto anywhere = [&](std::string_view pattern) {
    auto found = own_copies(pattern);
    extend(found, toolkit_copies(pattern));
    extend(found, m_packages.files(cat("torch/lib/", pattern)));
    return found;
  };
  lookup.elsewhere = first_of(anywhere(lookup.name));
  const auto stem = library_stem(lookup.name);
  const auto pattern = m_layout.is_windows ? cat(stem, "64_*.dll") : cat("lib", stem, ".so.*");
  auto others = anywhere(pattern);
  extend(others, loader_copies(pattern));
  std::erase_if(others, [&](const std::string& path) { return file_name(path).starts_with(lookup.name); });
  lookup.other_major = lookup.elsewhere.empty() ? first_of(others) : "";
}

void LibrarySearch::compare_with_own_copy(LibraryLookup& lookup, const Object& requester) const {
  const auto copies = own_copies(lookup.name);
  const auto is_own = [&](const std::string& path) {
    return find_first(copies, [&](const std::string& it) { return real_path(it) == real_path(path); }) != nullptr;
  };
  if (copies.empty() || is_own(lookup.path)) {
    return;
  }
  lookup.own_copy = real_path(copies.front());
  lookup.own_version = library_version(lookup.own_copy);
  lookup.missing_symbol = first_missing_symbol(requester.path, lookup.own_copy, lookup.path);
  for (const auto& folder : m_library_path) {
    if (const auto path = join_path(folder, lookup.name); is_file(path) && !is_own(path)) {
      add_once(lookup.path_entries, folder);
    }
  }
}

std::vector<LibraryLookup> LibrarySearch::finish() {
  for (const auto& [name, part] :
       {std::pair{"libcudnn.so.9", "libcudnn_graph.so.9"}, std::pair{"libcudnn.so.8", "libcudnn_ops_infer.so.8"}}) {
    // The first part reports cuDNN's version, and the others lie beside it. Some builds are one file.
    const auto* cudnn = m_loader.loaded(name);
    if (cudnn != nullptr && is_file(join_path(parent_path(cudnn->path), part))) {
      m_loader.open(part, cudnn);
    }
  }
  auto lookups = m_dlls;
  for (const auto& [name, requester, found] : m_loader.requests()) {
    const bool by_library = requester->loader != nullptr;
    auto& lookup = lookups.emplace_back(LibraryLookup{name, by_library ? file_name(requester->path) : ""});
    if (found != nullptr) {
      lookup.path = join_path(real_path(parent_path(found->path)), file_name(found->path));
      compare_with_own_copy(lookup, *requester);
    }
  }
  for (auto& lookup : lookups) {
    lookup.optional = has(m_optional, lookup.name) || has(m_optional, lookup.needed_by);
    if (lookup.path.empty()) {
      explain_absence(lookup);
    } else {
      lookup.version = library_version(lookup.path);
    }
  }
  return lookups;
}

}  // namespace gpu_doctor
