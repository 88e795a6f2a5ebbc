#include "frameworks/catalog.hpp"

#include <array>

namespace gpu_doctor {
namespace {

constexpr std::array<Framework, 9> k_frameworks = {{
    {"torch", "torch", "NVRTC", "", "torch"},
    {"jax", "jax", "ptxas", "has no CUDA support", "jax"},
    {"tensorflow", "tensorflow tensorflow-cpu tensorflow-gpu tf-nightly", "ptxas", "", "tensorflow"},
    {"cupy", "cupy cupy-cuda* cupy-rocm*", "NVRTC", "compiles CuPy from source, with nvcc"},
    {"pycuda", "pycuda", "", ""},
    {"numba", "numba", "libNVVM", "has only the deprecated built-in CUDA target, which needs a toolkit", "numba"},
    {"onnxruntime-gpu", "onnxruntime-gpu onnxruntime onnxruntime-directml onnxruntime-openvino", "", "", "onnxruntime"},
    {"triton", "triton triton-windows pytorch-triton", "ptxas", ""},
    {"vllm", "vllm", "", ""},
}};

constexpr std::string_view k_parts =
    "torchvision torchaudio jaxlib jax-cuda* jax-rocm* numba-cuda numpy nvidia-cu* nvidia-n*";

bool is_listed(std::string_view name, std::string_view list) {
  for (; !list.empty(); list = after(list, " ")) {
    const auto entry = before(list, " ");
    if (entry.ends_with('*') ? name.starts_with(before(entry, "*")) : name == entry) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool Framework::is_provided_by(std::string_view distribution) const {
  return is_listed(distribution, providers);
}

std::span<const Framework> all_frameworks() {
  return k_frameworks;
}

const Framework* find_framework(std::string_view name) {
  return find_first(k_frameworks, [&](const Framework& it) { return it.name == name; });
}

Strings framework_names() {
  Strings names;
  for (const auto& framework : k_frameworks) {
    names.emplace_back(framework.name);
  }
  return names;
}

bool bears_on_gpu_work(std::string_view distribution) {
  return is_listed(distribution, k_parts) ||
         find_first(k_frameworks, [&](const Framework& it) { return it.is_provided_by(distribution); }) != nullptr;
}

}  // namespace gpu_doctor
