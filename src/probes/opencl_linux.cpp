#include "base/path.hpp"
#include "base/unicode.hpp"
#include "platform/files.hpp"
#include "probes/machine.hpp"
#include "probes/opencl.hpp"

namespace gpu_doctor {

Opencl find_opencl_implementations(const ProbeContext& context) {
  Opencl opencl;
  for (const auto& library : split(context.variable("OCL_ICD_FILENAMES"), ":")) {
    opencl.icds.push_back({"OCL_ICD_FILENAMES", library});
  }
  auto folder = context.variable("OPENCL_VENDOR_PATH");
  folder = folder.empty() ? system_path("/etc/OpenCL/vendors") : folder;
  // ocl-icd also takes one .icd file or one library here.
  const auto chosen = context.variable("OCL_ICD_VENDORS");
  Strings files;
  if (chosen.ends_with(".icd")) {
    files = {has_separator(chosen) ? chosen : join_path(folder, chosen)};
  } else if (contains(file_name(chosen), ".so")) {
    opencl.icds.push_back({"OCL_ICD_VENDORS", chosen});
  } else {
    files = glob(join_path(chosen.empty() ? folder : chosen, "*.icd"));
  }
  for (const auto& file : files) {
    // The loaders take the line as it is, so a carriage return or a byte order mark really breaks the name.
    const auto text = is_file(file) ? read_file(file, 4096).value_or("") : "";
    opencl.icds.push_back({to_utf8(file), to_utf8(before(before(text, "\n"), std::string_view("\0", 1)))});
  }
  const auto nvidia = find_system_libraries("libnvidia-opencl.so.1");
  opencl.nvidia_library = nvidia.empty() ? Absent{} : Fact(nvidia.front());
  return opencl;
}

}  // namespace gpu_doctor
