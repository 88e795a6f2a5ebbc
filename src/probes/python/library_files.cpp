#include "probes/python/library_files.hpp"

#include <set>

#include "base/path.hpp"
#include "platform/files.hpp"
#include "probes/python/loader.hpp"
#include "probes/python/packages.hpp"

namespace gpu_doctor {
namespace {

/// The name of the wheel that holds a library, as its dist-info folder spells it.
std::string wheel_component(const std::string& stem) {
  const std::map<std::string, std::string> irregular = {
      {"cudart", "cuda_runtime"}, {"nvrtc", "cuda_nvrtc"}, {"cupti", "cuda_cupti"}, {"cublasLt", "cublas"}};
  return irregular.contains(stem) ? irregular.at(stem) : lower(before(stem, "_"));
}

std::optional<Version> wheel_version(const std::string& path) {
  auto folder = parent_path(path);
  std::string component;
  for (int depth = 0; depth < 5 && file_name(folder) != "nvidia"; ++depth) {
    component = file_name(std::exchange(folder, parent_path(folder)));
  }
  // CUDA 13's wheels share nvidia/cu13 and have no suffix. Where two wheels fill one folder, neither is believed.
  const auto wheel = component == "cu13" ? cat(wheel_component(library_stem(file_name(path))), "-")
                                         : cat(component == "nvjitlink" ? component : lower(component), "_cu1*-");
  const auto found = file_name(folder) == "nvidia"
                         ? glob(join_path(parent_path(folder), cat("nvidia_", wheel, "*.dist-info")))
                         : Strings();
  return found.size() == 1 ? Version::find(after(file_name(found.front()), "-")) : std::nullopt;
}

std::optional<Version> cudnn_header_version(const std::string& path) {
  const auto header = text_of_file(join_path(parent_path(parent_path(path)), "include/cudnn_version.h"));
  const auto part = [&](std::string_view name) {
    return trim(before(after(header, cat("#define CUDNN_", name, " ")), "\n"));
  };
  return Version::parse(cat(part("MAJOR"), ".", part("MINOR"), ".", part("PATCHLEVEL")));
}

}  // namespace

std::optional<Version> library_version(const std::string& path) {
  const auto real = real_path(path);
  if (auto version = wheel_version(real)) {
    return version;
  }
  if (auto version = Version::parse(after(file_name(real), ".so.")); version && version->size() > 2) {
    return version;
  }
  return library_stem(file_name(path)).starts_with("cudnn") ? cudnn_header_version(real) : std::nullopt;
}

std::string first_missing_symbol(const std::string& requester, const std::string& own, const std::string& picked) {
  const auto symbols = [](const std::string& path, bool defined) {
    const auto all = Elf(Bytes::of_file(path)).symbols(defined);
    return std::set(all.begin(), all.end());
  };
  return attempt([&] {
           const auto offered = symbols(own, true);
           const auto found = symbols(picked, true);
           const auto needed = symbols(requester, false);
           const auto* missing = find_first(needed, [&](const std::string& it) {
             return offered.contains(it) && !found.contains(it) && !found.empty();
           });
           return missing != nullptr ? *missing : "";
         })
      .value_or("");
}

}  // namespace gpu_doctor
