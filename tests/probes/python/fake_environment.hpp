#pragma once

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "frameworks/cases.hpp"
#include "probes/python/probe.hpp"
#include "support/binaries.hpp"
#include "support/scratch.hpp"

namespace gpu_doctor::test {

/// A virtual environment with the layout of real wheels, on a machine that has nothing else installed.
class FakeEnvironment {
 public:
  explicit FakeEnvironment(std::string site = "env/lib/python3.12/site-packages") : m_site(std::move(site)) {
    scratch.file("env/pyvenv.cfg", "version = 3.12.3\n");
    scratch.folder(m_site);
    scratch.script("bin/gcc", "");
    setenv("GPU_DOCTOR_ROOT", scratch.folder("root").c_str(), 1);
  }
  FakeEnvironment(const FakeEnvironment&) = delete;
  FakeEnvironment& operator=(const FakeEnvironment&) = delete;
  ~FakeEnvironment() { unsetenv("GPU_DOCTOR_ROOT"); }

  std::string file(std::string_view path, std::string_view bytes = "") const {
    return scratch.file(cat(m_site, "/", path), bytes);
  }
  std::string script(std::string_view path, std::string_view body) const {
    return scratch.script(cat(m_site, "/", path), body);
  }
  void remove(std::string_view path) const { scratch.remove(cat(m_site, "/", path)); }

  void package(const std::string& name, const std::string& version, const Strings& requirements = {}) const {
    auto metadata = cat("Metadata-Version: 2.1\nName: ", name, "\nVersion: ", version, "\n");
    for (const auto& requirement : requirements) {
      metadata += cat("Requires-Dist: ", requirement, "\n");
    }
    file(cat(replace_all(name, "-", "_"), "-", version, ".dist-info/METADATA"), metadata);
  }

  /// One library of one of NVIDIA's CUDA 12 wheels.
  void nvidia(const std::string& component, const std::string& version, LibraryParts parts) const {
    package(cat("nvidia-", replace_all(component, "_", "-"), "-cu12"), version);
    parts.runpath = parts.runpath.empty() ? "$ORIGIN" : parts.runpath;
    file(cat("nvidia/", component, "/lib/", parts.soname), elf_library(parts));
  }

  void nvrtc(const std::string& release) const {
    nvidia("cuda_nvrtc", cat(release, ".85"), {"libnvrtc.so.12"});
    file(cat("nvidia/cuda_nvrtc/lib/libnvrtc-builtins.so.", release));
  }

  void ptxas(std::string_view path, const std::string& release) const {
    script(path, cat("echo 'Cuda compilation tools, release ", release, ", V", release, ".85'"));
  }

  /// The libraries of CUDA 12.6 and cuDNN 9.10, and the search path that reaches them from two folders down.
  std::string cuda_wheels() const {
    nvidia("cuda_runtime", "12.6.77", {"libcudart.so.12"});
    nvidia("cublas", "12.6.4.1", {"libcublas.so.12"});
    nvidia("cufft", "11.3.0.4", {"libcufft.so.11"});
    nvidia("cusolver", "11.7.1.2", {"libcusolver.so.11"});
    nvidia("cusparse", "12.5.4.2",
           {"libcusparse.so.12", {"libnvJitLink.so.12"}, "", "$ORIGIN:$ORIGIN/../../nvjitlink/lib", {}, {"link_12_6"}});
    nvidia("nvjitlink", "12.6.85", {.soname = "libnvJitLink.so.12", .defines = {"link_12_1", "link_12_6"}});
    nvidia("cudnn", "9.10.2.21", {"libcudnn.so.9"});
    nvidia("cudnn", "9.10.2.21", {"libcudnn_graph.so.9"});
    nvrtc("12.6");
    Strings folders;
    for (const auto* name : {"cuda_runtime", "cublas", "cufft", "cusolver", "cusparse", "cudnn", "cuda_nvrtc"}) {
      folders.push_back(cat("$ORIGIN/../../nvidia/", name, "/lib"));
    }
    return join(folders, ":");
  }

  void torch(const std::string& targets = "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90") const {
    package("torch", "2.8.0", {"nvidia-cudnn-cu12==9.10.2.21; platform_system == \"Linux\"", "triton==3.4.0"});
    file("torch/version.py",
         "__all__ = ['__version__', 'cuda', 'hip']\n__version__ = '2.8.0+cu126'\n"
         "cuda: Optional[str] = '12.6'\nhip: Optional[str] = None\n");
    file("torch/lib/libtorch_cuda.so",
         elf_library({.needed = {"libcudart.so.12", "libcusparse.so.12", "libcudnn.so.9", "libnvrtc.so.12"},
                      .rpath = cuda_wheels(),
                      .sections = {{".nv_fatbin", fatbin(targets)}}}));
  }

  /// A library in the scratch folder, behind a link with its soname, as a toolkit has it. Returns its folder.
  std::string system_library(const std::string& folder, const std::string& version, const LibraryParts& parts) const {
    const auto real = scratch.file(cat(folder, "/", before(parts.soname, ".so"), ".so.", version), elf_library(parts));
    scratch.link(cat(folder, "/", parts.soname), real);
    return scratch.path(folder);
  }

  Case probe(const Strings& frameworks, const Setup& setup = {{"A100"}, "550"}) const {
    auto probed = setup.with(frameworks);
    probed.request.python = scratch.path("env");
    auto changes = variables;
    changes.emplace("PATH", scratch.path("bin"));
    for (const auto* name :
         {"LD_LIBRARY_PATH", "LD_PRELOAD", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CC", "XLA_FLAGS"}) {
      changes.emplace(name, std::nullopt);
    }
    probed.snapshot.python = probe_python(probed.request, {.variables = changes}, deep);
    // Whatever is found must survive being stored.
    probed.snapshot = snapshot_from_json(snapshot_to_json(probed.snapshot), "the snapshot");
    return probed;
  }

  Report check(const Strings& frameworks, const Setup& setup = {{"A100"}, "550"}) const {
    return judge(framework_knowledge(), probe(frameworks, setup));
  }

  Scratch scratch;
  VariableChanges variables;
  bool deep = false;

 private:
  std::string m_site;
};

}  // namespace gpu_doctor::test
