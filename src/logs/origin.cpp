#include "logs/origin.hpp"

#include "compat/names.hpp"
#include "judge/description.hpp"
#include "judge/gpus.hpp"

namespace gpu_doctor::logs {
namespace {

std::string value_of(const Values& values, const std::string& name) {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

/// A clang uses gcc's headers too, so their version counts last.
std::string host_compiler(const Values& values) {
  for (const auto& [hole, family] :
       {std::pair("msvc", "msvc"), {"toolset", "msvc"}, {"clang", "clang"}, {"gcc", "gcc"}}) {
    if (values.contains(hole)) {
      return cat(family, '-', values.at(hole));
    }
  }
  return "";
}

void add_build_options(Request& request, const Values& values) {
  const auto target = Target::parse(value_of(values, "target"));
  request.arch = target ? target->text() : request.arch;
  request.standard = parse_standard(value_of(values, "std")).value_or(request.standard);
  request.flags = value_of(values, "flags");
}

bool is_about_building(std::string_view cause) {
  return cause.starts_with("host.") || cause.starts_with("flags.") || cause.starts_with("toolkit.") ||
         (cause.starts_with("arch.") && cause != "arch.no-kernel-image");
}

bool is_about_framework(std::string_view cause) {
  return cause.starts_with("framework.") || cause.starts_with("library.") || cause.starts_with("jit.");
}

std::optional<std::string> other_system(const std::string& os, const System& system) {
  // A Linux path says nothing against WSL.
  const bool differs = os == "wsl" ? system.wsl.is(false) : !os.empty() && system.os && *system.os != os;
  const auto* name = os == "wsl" ? "WSL" : os == "windows" ? "Windows" : os == "macos" ? "macOS" : "Linux";
  return differs ? std::optional(cat("it is from ", name)) : std::nullopt;
}

bool lacks_toolkit(const Version& cuda, const Toolchain& toolchain) {
  if (!toolchain.installed_toolkits && !toolchain.toolkit) {
    return toolchain.toolkit.is_absent();
  }
  auto toolkits = toolchain.installed_toolkits.value_or({});
  toolkits.insert(toolkits.end(), toolchain.toolkit ? 1 : 0, toolchain.toolkit.value_or({}));
  return std::none_of(toolkits.begin(), toolkits.end(), [&](const Toolkit& toolkit) {
    return !toolkit.version || toolkit.version->matches(cuda.prefix(2));
  });
}

}  // namespace

Request request_for(const LogReading& reading) {
  Request request;
  for (const auto& diagnosis : reading.diagnoses) {
    const auto& causes = diagnosis.meaning.causes;
    if (causes.size() < 2) {
      continue;
    }
    if (is_about_building(causes.front())) {
      add_once(request.purposes, "build");
      add_build_options(request, diagnosis.hit.values);
    } else {
      add_once(request.purposes, causes.front().starts_with("opencl.") ? "opencl" : "run");
    }
    if (reading.facts.contains("framework") && std::any_of(causes.begin(), causes.end(), is_about_framework)) {
      add_once(request.frameworks, reading.facts.at("framework"));
    }
  }
  return request;
}

void keep_installed_frameworks(Case& subject) {
  const auto& python = subject.snapshot.python;
  std::erase_if(subject.request.frameworks, [&](const std::string& wanted) {
    return !python || std::none_of(python->frameworks.begin(), python->frameworks.end(),
                                   [&](const InstalledFramework& one) { return wanted.starts_with(one.name); });
  });
}

std::optional<Case> described_case(const Values& values, const Matrix& matrix) {
  const auto cuda = Version::parse(value_of(values, "cuda"));
  if (!cuda || cuda->size() < 2 || matrix.release(*cuda) == nullptr) {
    return std::nullopt;
  }
  Request request{.purposes = {"build"}, .cuda = cuda->text()};
  add_build_options(request, values);
  const auto host = host_compiler(values);
  request.host_compiler = parse_compiler(matrix, host) ? host : "";
  const auto os = value_of(values, "os");
  try {
    return describe_case(matrix, {.os = os == "macos" ? "" : os}, request);
  } catch (const UsageError&) {
    // A log may name things that do not go together. That is no fault of the command line.
    return std::nullopt;
  }
}

bool is_host_vague(const Values& values) {
  const auto host = host_compiler(values);
  return !host.empty() && !contains(host, ".");
}

std::optional<std::string> why_elsewhere(const Values& facts, const Snapshot& snapshot, const Matrix& matrix) {
  if (auto reason = other_system(value_of(facts, "os"), snapshot.system)) {
    return reason;
  }
  const auto hardware = describe_hardware(matrix, snapshot);
  const auto driver = Version::parse(value_of(facts, "driver"));
  if (driver && (hardware.driver.is_absent() || (hardware.driver && !hardware.driver->matches(*driver)))) {
    return cat("it names driver ", *driver);
  }
  const auto capability = Version::parse(value_of(facts, "cc"));
  const auto gpus = join_gpus(matrix, snapshot);
  if (capability && (hardware.gpus || snapshot.hardware.pci) &&
      std::none_of(gpus.begin(), gpus.end(),
                   [&](const Gpu& gpu) { return !gpu.capability || *gpu.capability == *capability; })) {
    return cat("it names a GPU of compute capability ", *capability);
  }
  const auto cuda = Version::parse(value_of(facts, "cuda"));
  if (cuda && lacks_toolkit(*cuda, snapshot.toolchain)) {
    return cat("it names CUDA ", *cuda);
  }
  return std::nullopt;
}

}  // namespace gpu_doctor::logs
