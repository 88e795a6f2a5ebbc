#include "base/path.hpp"
#include "platform/files.hpp"
#include "probes/python/examination.hpp"

namespace gpu_doctor {
namespace {

/// conda-forge keeps torch's libraries in the environment's own folder.
Strings torch_libraries(const Examination& it, std::string_view pattern) {
  auto found = it.packages.files(cat("torch/lib/", pattern));
  for (const auto* folder : {"lib/", "Library/bin/"}) {
    extend(found, it.layout.python.kind == "conda" ? glob(join_path(it.layout.python.prefix, cat(folder, pattern)))
                                                   : Strings());
  }
  return found;
}

/// The list that torch.cuda.get_arch_list() returns is one string in the binding library.
Fact<DeviceCode> listed_targets(const Strings& libraries) {
  constexpr std::uint64_t k_block = k_mebibyte;
  constexpr std::uint64_t k_longest_list = 1024;
  const auto search = [](const Bytes& bytes) {
    Targets longest;
    for (std::uint64_t at = 0; at < bytes.size(); at += k_block) {
      const auto block = bytes.peek(at, k_block + k_longest_list);
      for (auto start = block.find("sm_"); start < k_block; start = block.find("sm_", start + 1)) {
        Targets targets;
        for (const auto& word : split(text_at(block, start).substr(0, k_longest_list), " \n")) {
          if (const auto target = contains(word, "_") ? Target::parse(word) : std::nullopt) {
            targets.push_back(*target);
          }
        }
        longest = targets.size() > longest.size() ? targets : longest;
        start += text_at(block, start).size() - 1;
      }
    }
    return longest;
  };
  for (const auto& path : libraries) {
    if (const auto targets = attempt([&] { return search(Bytes::of_file(path)); }); targets && !targets->empty()) {
      return DeviceCode{{*targets}};
    }
  }
  return Absent{};
}

/// Releases differ in what they preload from NVIDIA's wheels, so their own source is asked.
void load_like_torch(Examination& it) {
  const auto source = it.packages.text("torch/__init__.py");
  const auto on_success = before(after(source, "def _load_global_deps"), "except OSError");
  for (const auto& path : torch_libraries(it, "libtorch_global_deps.so")) {
    it.search.load(path);
  }
  const bool preloads_all = it.search.lacks_any() || contains(on_success, "_preload_cuda_deps()") ||
                            contains(on_success, "_preload_cuda_deps(required");
  it.search.preload_named_in(preloads_all ? std::string_view(source) : on_success);
  for (const auto* pattern : {"libtorch_cuda.so", "libcaffe2_nvrtc.so"}) {
    for (const auto& path : torch_libraries(it, pattern)) {
      it.search.load(path);
    }
  }
  it.search.make_optional("libcaffe2_nvrtc.so");
}

}  // namespace

void examine_torch(Examination& it) {
  auto& result = it.result;
  const auto source = it.packages.text("torch/version.py");
  const auto is_set = [&](std::string_view name) { return python_value(source, name).value_or("None") != "None"; };
  if (!python_value(source, "cuda")) {
    result.has_cuda = Unknown{cat("torch/version.py in ", it.entry.site, " does not say what torch was built for")};
    return;
  }
  result.has_cuda = is_set("cuda");
  result.backend = is_set("hip") ? "ROCm" : is_set("xpu") ? "XPU" : "";
  if (!*result.has_cuda) {
    return;
  }
  result.cuda = or_unknown(Version::parse(*python_value(source, "cuda")), "torch/version.py names no CUDA version");
  result.cudnn = Examination::floor_of(it.entry, "nvidia-cudnn-cu*");
  // CUDA 11 builds of 1.8 to 1.13 split the library.
  Strings libraries;
  for (const auto* pattern : {"*torch_cuda_cu.*", "*torch_cuda.so", "torch_cuda.dll"}) {
    extend(libraries, torch_libraries(it, pattern));
  }
  it.read_code(libraries);
  if (result.code.is_absent()) {
    result.code = listed_targets(torch_libraries(it, it.layout.is_windows ? "torch_python.dll" : "libtorch_python.so"));
  }
  load_like_torch(it);
  it.finish_libraries(true);
}

void examine_vllm(Examination& it) {
  auto& result = it.result;
  auto libraries = it.packages.files("vllm/_C_stable_libtorch*.so");
  extend(libraries, it.packages.files("vllm/_C.*so"));
  result.backend = contains(result.version, "rocm") ? "ROCm" : contains(result.version, "xpu") ? "XPU" : "";
  result.has_cuda = result.backend.empty() && !contains(result.version, "cpu");
  if (!*result.has_cuda) {
    return;
  }
  it.read_code(libraries);
  load_like_torch(it);
  // What torch itself lacks is reported for torch.
  const auto of_torch = it.search.finish();
  for (const auto& path : libraries) {
    if (const auto* library = it.search.load(path)) {
      for (const auto& name : library->entries.needed) {
        result.cuda = library_stem(name) == "cudart" ? or_absent(Version::parse(after(name, ".so."))) : result.cuda;
      }
    }
  }
  it.finish_libraries(false);
  std::erase_if(result.libraries, [&](const LibraryLookup& lookup) {
    return find_first(of_torch, [&](const LibraryLookup& other) { return other.name == lookup.name; }) != nullptr;
  });
  check_triton_host(it);
}

}  // namespace gpu_doctor
