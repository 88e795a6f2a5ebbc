#include "probes/python/examination.hpp"

#include "base/path.hpp"
#include "binary/scan.hpp"
#include "platform/files.hpp"

namespace gpu_doctor {
namespace {

/// The release of an NVRTC, which the name of its built-ins gives where its own file does not.
Fact<Version> nvrtc_release(const LibraryLookup& nvrtc) {
  if (nvrtc.version) {
    return nvrtc.version->prefix(2);
  }
  const auto folder = parent_path(real_path(nvrtc.path));
  auto builtins = glob(join_path(folder, "libnvrtc-builtins.so.*.*"));
  extend(builtins, glob(join_path(folder, "nvrtc-builtins64_*.dll")));
  for (const auto& path : builtins) {
    const auto digits = std::string(before(after(file_name(path), "64_"), "."));
    const auto dotted = digits.size() < 3 ? file_name(path) : cat(digits.substr(0, 2), ".", digits.substr(2));
    if (const auto version = Version::find(dotted)) {
      return version->prefix(2);
    }
  }
  return Skipped{};
}

}  // namespace

Fact<Version> Examination::floor_of(const Packages::Entry& owner, std::string_view pattern) {
  const auto* found =
      find_first(owner.requirements, [&](const PackageRequirement& it) { return matches_glob(pattern, it.name); });
  const auto bounds = found != nullptr ? Bounds::parse(found->bounds) : std::nullopt;
  return or_absent(bounds ? bounds->floor() : std::nullopt);
}

void Examination::read_code(const Strings& libraries) {
  result.code = Absent{};
  for (const auto& path : libraries) {
    const auto scan = scan_file(path);
    if (scan && !scan->code.code.empty()) {
      result.code = scan->code.code;
      return;
    }
    if (!scan && contains(scan.error().message, "cut or corrupt")) {
      result.damage = cat(path, " is ", scan.error().message);
      result.code = Skipped{};
      return;
    }
  }
}

void Examination::finish_libraries(bool compiles_with_nvrtc) {
  result.libraries = search.finish();
  const auto* nvrtc = find_first(
      result.libraries, [](const LibraryLookup& it) { return library_stem(it.name) == "nvrtc" && !it.path.empty(); });
  if (nvrtc == nullptr || !compiles_with_nvrtc) {
    return;
  }
  const auto release = nvrtc_release(*nvrtc);
  result.compilers.push_back({"NVRTC", nvrtc->path, release});
  const auto folder = parent_path(real_path(nvrtc->path));
  // NVRTC asks for the built-ins of its own minor release.
  const auto builtins =
      layout.is_windows ? "nvrtc-builtins64_*" : cat("libnvrtc-builtins.so.", release ? release->text() : "", "*");
  if (!release || !search.reaches(cat("libnvrtc-builtins.so.", *release))) {
    require_part("nvrtc-builtins", {folder}, builtins);
  }
}

void Examination::add_ptxas(const std::string& path, std::optional<Version> from, std::string selected_by) {
  if (path.empty()) {
    return;
  }
  const auto answer = run_process({{path, "--version"}, deadline, changes});
  const auto version = answer.succeeded() ? Version::find(after(answer.output, "release ")) : std::nullopt;
  result.compilers.push_back(
      {"ptxas", path, or_unknown(version, cat(path, " ", answer.succeeded() ? "prints no version" : answer.ending())),
       std::move(from), std::move(selected_by)});
}

std::string Examination::require_part(const std::string& part, Strings roots, std::string_view pattern) {
  std::erase(roots, "");
  for (const auto& root : roots) {
    if (const auto found = glob(join_path(root, pattern)); !found.empty()) {
      return found.front();
    }
  }
  result.missing_parts.push_back({part, join(roots, ", ")});
  return "";
}

}  // namespace gpu_doctor
