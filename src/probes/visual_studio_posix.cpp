#include "probes/visual_studio.hpp"

namespace gpu_doctor {

void probe_microsoft_tools(Toolchain& /*toolchain*/, const ProbeContext& /*context*/, const Matrix& /*matrix*/) {}

Variables studio_variables(const ProbeContext& /*context*/) {
  return {};
}

Strings windows_toolkit_folders(const ProbeContext& /*context*/, const Strings& /*environments*/) {
  return {};
}

Fact<std::string> find_msbuild_files(const std::string& /*toolkit_root*/) {
  return Skipped{};
}

std::optional<Compiler> identify_msvc(const ProbeContext& /*context*/, const Matrix& /*matrix*/,
                                      const std::string& /*path*/) {
  return std::nullopt;
}

VariableChanges developer_variables(const Case& /*subject*/, const ProbeContext& /*context*/) {
  return {};
}

}  // namespace gpu_doctor
