#include "compat/studio_output.hpp"

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/result.hpp"

namespace gpu_doctor {

std::vector<VisualStudio> read_studio_instances(std::string_view json) {
  std::vector<VisualStudio> studios;
  const auto add = [&](const Json& instance) {
    const auto text = [&](const char* key) {
      return instance.contains(key) && instance[key].is_string() ? instance[key].get<std::string>() : "";
    };
    if (const auto version = Version::find(text("installationVersion")); version && !text("installationPath").empty()) {
      studios.push_back({.folder = text("installationPath"), .version = *version});
    }
  };
  try {
    const auto document = parse_json(json, "Visual Studio");
    add(document);
    for (std::size_t i = 0; document.is_array() && i < document.size(); ++i) {
      add(document[i]);
    }
  } catch (const UsageError&) {
    return {};
  }
  return studios;
}

std::optional<Version> read_stl_gate(std::string_view header) {
  const auto wanted = before(after(before(after(header, "STL1002"), "\n"), "expected CUDA "), " or newer");
  // The one release that the library has named by its update.
  return wanted == "10.1 Update 2" ? Version{10, 1, 243} : Version::parse(wanted);
}

std::optional<Version> read_msvc_banner(std::string_view output) {
  const auto all = lines(output);
  const auto* banner =
      find_first(all, [](std::string_view it) { return contains(it, "Microsoft") && contains(it, "C++"); });
  return banner != nullptr ? Version::find(*banner) : std::nullopt;
}

Strings read_studio_generators(std::string_view help) {
  Strings generators;
  for (const auto line : lines(help)) {
    const auto words = split(line, "* =");
    if (words.size() >= 4 && words[0] == "Visual" && words[1] == "Studio" && parse_integer(words[3])) {
      generators.push_back(join(std::span(words).first(4), " "));
    }
  }
  return generators;
}

CmakeGenerator read_cmake_generator(std::string_view cache) {
  const auto entry = [&](std::string_view name) {
    return std::string(trim(after(before(after(cache, cat('\n', name, ':')), "\n"), "=")));
  };
  return {entry("CMAKE_GENERATOR"), entry("CMAKE_GENERATOR_TOOLSET"), entry("CMAKE_GENERATOR_INSTANCE")};
}

}  // namespace gpu_doctor
