#pragma once

#include <map>

#include "base/fact.hpp"
#include "base/text.hpp"
#include "compat/device_code.hpp"

namespace gpu_doctor {

/// An installed package that bears on GPU work.
struct Distribution {
  std::string name;     ///< in lower case, with hyphens
  std::string version;  ///< with the variant where the package records one: 2.8.0+cu128
  std::string installer;
  std::map<std::string, std::string> needs;  ///< its bounds on other such packages: "torch" to ">=2.14.0"

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("version", self.version);
    visit("installer", self.installer);
    visit("needs", self.needs);
  }
};

/// Which copy of a CUDA library the loader picks for a framework. Empty text means "none".
struct LibraryLookup {
  std::string name;  ///< libcudnn.so.9
  std::string needed_by;
  bool optional = false;  ///< only some features load it
  std::string path;
  std::optional<Version> version;
  Strings path_entries;  ///< the entries of LD_LIBRARY_PATH that hold another copy than the environment's
  std::string own_copy;  ///< the environment's, if another was picked
  std::optional<Version> own_version;
  std::string missing_symbol;  ///< what `needed_by` takes from the own copy and cannot find in the picked one
  std::string elsewhere;       ///< if none was picked: a copy where the loader does not look
  std::string other_major;     ///< if there is none at all: another major that is installed

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("needed_by", self.needed_by);
    visit("optional", self.optional);
    visit("path", self.path);
    visit("version", self.version);
    visit("path_entries", self.path_entries);
    visit("own_copy", self.own_copy);
    visit("own_version", self.own_version);
    visit("missing_symbol", self.missing_symbol);
    visit("elsewhere", self.elsewhere);
    visit("other_major", self.other_major);
  }
};

/// What compiles a framework's kernels at run time.
struct JitCompiler {
  std::string name;  ///< "NVRTC", "ptxas" or "libNVVM"
  std::string path;
  Fact<Version> version;        ///< of its CUDA release
  std::optional<Version> from;  ///< it takes over from the previous one at this compute capability
  std::string selected_by;      ///< the variable that names it, if any

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("path", self.path);
    visit("version", self.version);
    visit("from", self.from);
    visit("selected_by", self.selected_by);
  }
};

/// Something that run-time compilation needs and will not find.
struct MissingPart {
  std::string name;  ///< "libdevice", "ptxas", "libNVVM", "nvrtc-builtins", "Python.h" or "a C compiler"
  std::string looked_in;

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("looked_in", self.looked_in);
  }
};

/// The real operation of `--deep`.
struct FrameworkRun {
  bool passed = false;
  std::string step;   ///< the last that it began
  std::string error;  ///< what it raised, or how it ended

  static void fields(auto& self, auto&& visit) {
    visit("passed", self.passed);
    visit("step", self.step);
    visit("error", self.error);
  }
};

/// What the files of an installed framework say. One that nobody asked about may have only a name and a version.
struct InstalledFramework {
  std::string name;
  std::string version;
  Fact<bool> has_cuda;
  std::string backend;    ///< "ROCm" or "XPU", for another vendor's build
  Fact<Version> cuda;     ///< the release that it was built with, or only its major
  Fact<Version> cudnn;    ///< the oldest that it accepts
  Fact<DeviceCode> code;  ///< absent if it has no library that lists its targets
  std::string damage;     ///< why its main library cannot be read
  std::vector<LibraryLookup> libraries;
  std::vector<JitCompiler> compilers;
  std::vector<MissingPart> missing_parts;
  Fact<FrameworkRun> run;

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("version", self.version);
    visit("has_cuda", self.has_cuda);
    visit("backend", self.backend);
    visit("cuda", self.cuda);
    visit("cudnn", self.cudnn);
    visit("code", self.code);
    visit("damage", self.damage);
    visit("libraries", self.libraries);
    visit("compilers", self.compilers);
    visit("missing_parts", self.missing_parts);
    visit("run", self.run);
  }
};

/// One Python environment.
struct Python {
  std::string interpreter;  ///< empty for a folder that was only read
  std::string prefix;
  Fact<Version> version;
  std::string kind;                              ///< "venv", "uv", "conda" or "system"
  bool is_on_path = false;                       ///< a plain `pip` installs into it
  bool is_externally_managed = false;            ///< its distribution makes pip refuse
  std::map<std::string, std::string> variables;  ///< those that steer frameworks and the loader
  std::vector<Version> system_runtimes;          ///< the CUDA releases whose runtime its loader finds
  std::vector<Distribution> distributions;
  std::vector<InstalledFramework> frameworks;

  const Distribution* distribution(std::string_view name) const {
    return find_first(distributions, [&](const Distribution& it) { return it.name == name; });
  }

  static void fields(auto& self, auto&& visit) {
    visit("interpreter", self.interpreter);
    visit("prefix", self.prefix);
    visit("version", self.version);
    visit("kind", self.kind);
    visit("is_on_path", self.is_on_path);
    visit("is_externally_managed", self.is_externally_managed);
    visit("variables", self.variables);
    visit("system_runtimes", self.system_runtimes);
    visit("distributions", self.distributions);
    visit("frameworks", self.frameworks);
  }
};

}  // namespace gpu_doctor
