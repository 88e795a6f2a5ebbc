#include "probes/python/packages.hpp"

#include "base/path.hpp"
#include "base/unicode.hpp"
#include "frameworks/catalog.hpp"
#include "platform/files.hpp"

namespace gpu_doctor {
namespace {

Packages::Entry read_entry(const std::string& site, const std::string& folder, std::string name) {
  const auto path = join_path(site, folder);
  const auto metadata =
      text_of_file(is_file(path) ? path : join_path(path, folder.ends_with(".dist-info") ? "METADATA" : "PKG-INFO"));
  const auto in_name = before(before(after(folder.substr(0, folder.rfind('.')), "-"), "-"), "/");
  Packages::Entry entry{{std::move(name), keyed_value(metadata, "Version", ':').value_or(to_utf8(in_name)),
                         std::string(trim(text_of_file(join_path(path, "INSTALLER"))))},
                        site};
  for (auto line : lines(metadata)) {
    if (line.empty()) {
      break;
    }
    if (!consume(line, "Requires-Dist:")) {
      continue;
    }
    const auto& requirement = entry.requirements.emplace_back(PackageRequirement::parse(line));
    if (bears_on_gpu_work(requirement.name) && !contains(requirement.marker, "extra")) {
      entry.distribution.needs[requirement.name] = requirement.bounds;
    }
  }
  // PyPI forbids a variant in a version, so its copies of torch name theirs only here.
  auto& distribution = entry.distribution;
  if (distribution.name.starts_with("torch") && !contains(distribution.version, "+")) {
    const auto source = text_of_file(join_path(site, cat(distribution.name, "/version.py")));
    if (const auto own = python_value(source, "__version__"); own && contains(*own, "+")) {
      distribution.version += cat("+", after(*own, "+"));
    }
  }
  return entry;
}

}  // namespace

std::string text_of_file(const std::string& path) {
  return is_file(path) ? to_utf8(read_file(path).value_or("")) : "";
}

Packages::Packages(const PythonLayout& layout) : m_sites(layout.sites) {
  for (const auto& site : m_sites) {
    add_site(site);
  }
}

void Packages::add_site(const std::string& site) {
  for (const auto& folder : list_folder(site).value_or({})) {
    if (!folder.ends_with(".dist-info") && !folder.ends_with(".egg-info")) {
      continue;
    }
    auto name = normal_name(before(folder.substr(0, folder.rfind('.')), "-"));
    // A package in an earlier site hides its namesakes, and those that fill the same import folder.
    const auto frameworks = all_frameworks();
    const auto* framework = find_first(frameworks, [&](const Framework& it) { return it.is_provided_by(name); });
    const auto hides = [&](const Entry& it) {
      return it.distribution.name == name ||
             (it.site != site && framework != nullptr && framework->is_provided_by(it.distribution.name));
    };
    if (bears_on_gpu_work(name) && find_first(m_entries, hides) == nullptr) {
      m_entries.push_back(read_entry(site, folder, std::move(name)));
    }
  }
  // A source tree or a vendor's image may hold torch without any metadata.
  const auto version = python_value(text_of_file(join_path(site, "torch/version.py")), "__version__");
  if (version && find("torch") == nullptr) {
    m_entries.push_back({{"torch", *version}, site});
  }
}

const Packages::Entry* Packages::find(std::string_view pattern) const {
  return find_first(m_entries, [&](const Entry& it) { return matches_glob(pattern, it.distribution.name); });
}

Strings Packages::files(std::string_view pattern) const {
  Strings found;
  for (const auto& site : m_sites) {
    extend(found, glob(join_path(site, pattern)));
  }
  return found;
}

std::string Packages::file(std::string_view pattern) const {
  const auto found = files(pattern);
  return found.empty() ? "" : found.front();
}

std::string Packages::text(std::string_view pattern) const {
  return text_of_file(file(pattern));
}

std::optional<std::string> python_value(std::string_view source, std::string_view name) {
  std::optional<std::string_view> rest;
  for (auto line : lines(source)) {
    if (consume(line, name) && contains(":=", trim(line).substr(0, 1)) && contains(line, "=")) {
      rest = line.substr(line.rfind('=') + 1);
      break;
    }
    for (const auto* quote : {"'", "\""}) {
      const auto tail = trim(after(line, cat(quote, name, quote)));
      // In `__all__`, a name is followed by another name.
      if (!line.starts_with("__all__") && (tail.starts_with(',') || tail.starts_with(':'))) {
        rest = tail.substr(1);
      }
    }
  }
  const auto value = trim(rest.value_or(""));
  if (value.empty()) {
    return std::nullopt;
  }
  const bool is_quoted = value[0] == '\'' || value[0] == '"';
  return std::string(is_quoted         ? before(value.substr(1), value.substr(0, 1))
                     : value[0] == '[' ? before(value.substr(1), "]")
                                       : value.substr(0, value.find_first_of(" ,)}#")));
}

}  // namespace gpu_doctor
