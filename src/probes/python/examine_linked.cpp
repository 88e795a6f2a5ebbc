#include "probes/python/examination.hpp"

// The frameworks whose libraries simply link against CUDA's.

namespace gpu_doctor {

void examine_pycuda(Examination& it) {
  it.result.has_cuda = true;
  it.result.code = Absent{};
  // On Windows it adds the toolkit's folder to the search by itself.
  it.search.load(it.packages.file("pycuda/_driver*.so"));
  it.finish_libraries(false);
}

void examine_onnxruntime(Examination& it) {
  auto& result = it.result;
  const auto provider = it.packages.files("onnxruntime/capi/*onnxruntime_providers_cuda.*");
  const auto info = it.packages.text("onnxruntime/capi/build_and_package_info.py");
  result.has_cuda = it.entry.distribution.name == "onnxruntime-gpu" || !provider.empty();
  if (!*result.has_cuda) {
    return;
  }
  result.cuda = or_absent(Version::parse(python_value(info, "cuda_version").value_or("")));
  it.read_code(provider);
  if (!provider.empty()) {
    it.search.load(provider.front());
  }
  // Newer releases open cuDNN when an operator needs it.
  if (const auto cudnn = Examination::floor_of(it.entry, "nvidia-cudnn-cu*");
      cudnn && result.cuda && !provider.empty()) {
    const auto name = it.search.name_of("cudnn", *result.cuda, (*cudnn)[0]);
    const auto linked = it.search.finish();
    if (find_first(linked, [&](const LibraryLookup& lookup) { return lookup.name == name; }) == nullptr) {
      it.search.open(name);
      it.search.make_optional(name);
    }
  }
  it.finish_libraries(false);
  for (const auto& lookup : result.libraries) {
    if (const auto major = Version::parse(after(lookup.name, "libcublas.so.")); major && !result.cuda) {
      result.cuda = *major;
    }
  }
}

}  // namespace gpu_doctor
