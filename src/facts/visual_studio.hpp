#pragma once

#include "base/fact.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

namespace gpu_doctor {

/// One MSVC compiler with its standard library.
struct MsvcToolset {
  Version version;           ///< 14.39.33519, or 14.0 for Visual Studio 2015
  std::string compiler;      ///< its cl.exe for 64-bit code
  std::string architecture;  ///< what vcvarsall.bat calls that compiler: x64, x86_amd64, arm64
  bool is_default = false;   ///< what the developer prompt and MSBuild take unless told otherwise
  Fact<Version> stl_oldest_cuda;
  std::string customizations;              ///< the folder where MSBuild looks for a toolkit's files
  std::vector<Version> cuda_integrations;  ///< the toolkits whose files it finds

  static void fields(auto& self, auto&& visit) {
    visit("version", self.version);
    visit("compiler", self.compiler);
    visit("architecture", self.architecture);
    visit("is_default", self.is_default);
    visit("stl_oldest_cuda", self.stl_oldest_cuda);
    visit("customizations", self.customizations);
    visit("cuda_integrations", self.cuda_integrations);
  }
};

/// An installation of Visual Studio or its Build Tools.
struct VisualStudio {
  std::string folder;
  Version version;  ///< 17.10.35004.147, or 14.0
  std::string vcvarsall;
  bool compiler_only = false;         ///< an old compiler that a later Visual Studio brought along
  std::vector<MsvcToolset> toolsets;  ///< the newest first; none without the C++ workload

  static void fields(auto& self, auto&& visit) {
    visit("folder", self.folder);
    visit("version", self.version);
    visit("vcvarsall", self.vcvarsall);
    visit("compiler_only", self.compiler_only);
    visit("toolsets", self.toolsets);
  }
};

/// How a configured CMake folder builds. Empty text means that it does not say.
struct CmakeGenerator {
  std::string name;
  std::string toolset;  ///< its -T
  std::string instance;

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("toolset", self.toolset);
    visit("instance", self.instance);
  }
};

/// Microsoft's build tools on a Windows machine.
struct MicrosoftTools {
  std::vector<VisualStudio> studios;  ///< the newest first
  std::string installer;              ///< the Visual Studio Installer's setup.exe
  Strings cmake_generators;           ///< those for Visual Studio that the installed CMake knows
  Fact<CmakeGenerator> configured;

  static void fields(auto& self, auto&& visit) {
    visit("studios", self.studios);
    visit("installer", self.installer);
    visit("cmake_generators", self.cmake_generators);
    visit("configured", self.configured);
  }
};

}  // namespace gpu_doctor
