#pragma once

#include "base/place.hpp"
#include "engine/subject.hpp"

namespace gpu_doctor {

/// Ordered so that "all" is the minimum of its parts. A skipped fact outranks an unknown one: what nobody asked to
/// look at cannot leave a verdict open.
enum class Truth { no, skipped, unknown, yes };

struct Answer {
  Truth truth = Truth::yes;
  bool unverified = false;  ///< it rests on an unverified figure
  std::string reason;       ///< why it is unknown
};

/// A predicate over one subject. The default one always holds.
struct Condition {
  enum class Operator { all, any, negation, present, equals, at_least, at_most, above, below, one_of, contains };

  Operator operation = Operator::all;
  std::vector<Condition> parts;
  std::string path;
  std::vector<Scalar> literals;
  std::string operand_path;  ///< instead of a literal

  /// Checks every path and type against `example`, a subject of the right kind.
  static Condition parse(const Json& json, const Subject& example, const Place& place);

  /// A comparison with an absent fact does not hold.
  Answer evaluate(const Subject& subject) const;
  /// The facts that it reads.
  Strings paths() const;
};

/// The fact at `path` in `example`, or a UsageError that suggests the nearest.
const Value& require_path(const Subject& example, std::string_view path, const Place& place);

}  // namespace gpu_doctor
