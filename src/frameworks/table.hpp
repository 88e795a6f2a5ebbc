#pragma once

#include "compat/matrix.hpp"

// The tables of data/frameworks/. schemas/frameworks.schema.json explains their fields.

namespace gpu_doctor {

struct BundledJit {
  OptionalVersion from;
  Version version;

  static void fields(auto& self, auto&& visit) {
    visit("from", self.from);
    visit("version", self.version);
  }
};

/// Wheels of one variant that need the same things.
struct FrameworkBuild : Provenance {
  std::vector<Version> versions;
  std::string variant;
  Strings platforms;
  bool is_default = false;
  std::string package;
  Strings also;
  std::string index;
  std::string index_option = "--index-url";
  OptionalVersion cuda;
  OptionalVersion cudnn;
  bool bundles_cuda = false;
  bool pins_cuda = false;
  bool outruns_toolkit = false;
  OptionalVersion nccl_min;
  bool compiles = false;
  Targets code;
  OptionalVersion ptx_isa;
  OptionalVersion min_cc;
  OptionalVersion supported_cc;
  std::vector<BundledJit> jit;
  std::vector<Version> python;
  OptionalVersion glibc;
  Strings cpu_features;
  OptionalVersion torch;
  Strings lacks;

  bool has_cuda() const { return cuda || compiles; }

  static void fields(auto& self, auto&& visit) {
    visit("versions", self.versions);
    visit("variant", self.variant);
    visit("platforms", self.platforms);
    visit("default", self.is_default);
    visit("package", self.package);
    visit("also", self.also);
    visit("index", self.index);
    visit("index_option", self.index_option);
    visit("cuda", self.cuda);
    visit("cudnn", self.cudnn);
    visit("bundles_cuda", self.bundles_cuda);
    visit("pins_cuda", self.pins_cuda);
    visit("outruns_toolkit", self.outruns_toolkit);
    visit("nccl_min", self.nccl_min);
    visit("compiles", self.compiles);
    visit("code", self.code);
    visit("ptx_isa", self.ptx_isa);
    visit("min_cc", self.min_cc);
    visit("supported_cc", self.supported_cc);
    visit("jit", self.jit);
    visit("python", self.python);
    visit("glibc", self.glibc);
    visit("cpu_features", self.cpu_features);
    visit("torch", self.torch);
    visit("lacks", self.lacks);
    Provenance::fields(self, visit);
  }
};

struct Companions : Provenance {
  Version torch;
  Version torchvision;
  Version torchaudio;
  OptionalVersion triton;

  static void fields(auto& self, auto&& visit) {
    visit("torch", self.torch);
    visit("torchvision", self.torchvision);
    visit("torchaudio", self.torchaudio);
    visit("triton", self.triton);
    Provenance::fields(self, visit);
  }
};

struct ExtensionCompiler : Provenance {
  std::vector<Version> nvcc;
  std::string family;
  Version oldest;
  Version newest;

  static void fields(auto& self, auto&& visit) {
    visit("nvcc", self.nvcc);
    visit("family", self.family);
    visit("oldest", self.oldest);
    visit("newest", self.newest);
    Provenance::fields(self, visit);
  }
};

struct ExtensionStandard : Provenance {
  Version torch_from;
  std::string standard;

  static void fields(auto& self, auto&& visit) {
    visit("torch_from", self.torch_from);
    visit("standard", self.standard);
    Provenance::fields(self, visit);
  }
};

struct CudnnRange : Provenance {
  Version from;
  Version to;
  std::vector<Version> cuda;
  Version min_cc;

  static void fields(auto& self, auto&& visit) {
    visit("from", self.from);
    visit("to", self.to);
    visit("cuda", self.cuda);
    visit("min_cc", self.min_cc);
    Provenance::fields(self, visit);
  }
};

/// One file of data/frameworks/. Each holds some of these tables.
struct FrameworkTable {
  int format = 0;
  std::vector<FrameworkBuild> builds;
  std::vector<Companions> companions;
  std::vector<ExtensionCompiler> extension_compilers;
  std::vector<ExtensionStandard> extension_standards;
  std::vector<CudnnRange> cudnn;

  static void fields(auto& self, auto&& visit) {
    visit("format", self.format);
    visit("builds", self.builds);
    visit("companions", self.companions);
    visit("extension_compilers", self.extension_compilers);
    visit("extension_standards", self.extension_standards);
    visit("cudnn", self.cudnn);
  }
};

/// The table of a framework, or of "cudnn". It is parsed at its first use, and stays.
const FrameworkTable& framework_table(std::string_view name);

/// Null for a release that the table lacks.
const Companions* companions_of(const Version& torch);

/// The range that holds a cuDNN release. A bare major means its newest release. Null if there is none.
const CudnnRange* cudnn_range(const Version& cudnn, const Version& cuda);

}  // namespace gpu_doctor
