#pragma once

#include "base/place.hpp"
#include "base/shell.hpp"
#include "engine/subject.hpp"

namespace gpu_doctor {

/// Text with {fact.path} holes. `{{` is a literal brace.
class Phrase {
 public:
  /// Checks every hole against `example`.
  static Phrase parse(std::string text, const Subject& example, const Place& place);

  const std::string& source() const { return m_text; }
  /// A hole without a known fact reads "unknown".
  std::string fill(const Subject& subject) const;
  /// No result unless every hole is known. With a shell, each value is quoted for it.
  std::optional<std::string> fill_all(const Subject& subject, std::optional<Shell> shell = {}) const;

 private:
  std::string m_text;
};

}  // namespace gpu_doctor
