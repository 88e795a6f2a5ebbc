#pragma once

#include "frameworks/package_version.hpp"
#include "probes/python/environment.hpp"

namespace gpu_doctor {

/// The packages of an environment that bear on GPU work, read from their metadata. Nothing is imported.
class Packages {
 public:
  struct Entry {
    Distribution distribution;
    std::string site;
    std::vector<PackageRequirement> requirements;  ///< those of its extras too
  };

  explicit Packages(const PythonLayout& layout);

  const std::vector<Entry>& entries() const { return m_entries; }
  /// `pattern` may hold `*`. Null if none matches.
  const Entry* find(std::string_view pattern) const;
  /// The files that match `pattern` under any site, in import order.
  Strings files(std::string_view pattern) const;
  /// The first of them, or empty text.
  std::string file(std::string_view pattern) const;
  /// Its contents, or empty text.
  std::string text(std::string_view pattern) const;

 private:
  void add_site(const std::string& site);

  Strings m_sites;
  std::vector<Entry> m_entries;
};

/// The text that a Python file assigns to a name or key: `cuda: Optional[str] = '12.9'`, `('cuda_version', '12.5')`,
/// `"cuda": "13.x"`. A value without quotes, such as None, is returned as written.
std::optional<std::string> python_value(std::string_view source, std::string_view name);

/// A regular file's contents, or empty text.
std::string text_of_file(const std::string& path);

}  // namespace gpu_doctor
