#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/matrix.hpp"
#include "logs/scanner.hpp"

namespace gpu_doctor::logs {

/// What one message of a log says.
struct Diagnosis {
  Hit hit;                  ///< its values include what the rest of the log tells
  Meaning meaning;          ///< with the case that applies put in
  std::vector<Hit> echoes;  ///< other messages that it accounts for
};

/// What a whole log says, from the log alone.
struct LogReading {
  /// Failures first, the root cause in front; then warnings and notes. Each cause stands once.
  std::vector<Diagnosis> diagnoses;
  /// Versions, targets and the like, by the name of their hole.
  Values facts;
  /// An error that stopped the job, where no diagnosis is a failure.
  std::optional<Hit> unexplained;
};

constexpr std::size_t k_candidate_limit = 7;

LogReading read_hits(const std::vector<Hit>& hits, const Matrix& matrix);

/// The first of `templates` whose {holes} are all among `values`, filled in.
std::optional<std::string> fill_first(const Strings& templates, const Values& values);

}  // namespace gpu_doctor::logs
