#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <variant>

#include "base/fact.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "engine/status.hpp"

namespace gpu_doctor {

using Scalar = std::variant<bool, std::int64_t, Version, std::string, Strings>;

/// In the order of Scalar's alternatives.
enum class Type { truth, number, version, text, list };

std::string scalar_text(const Scalar& scalar);

struct Value {
  Type type = Type::truth;
  Fact<Scalar> fact;
  bool unverified = false;  ///< a rule that fires on it can only warn
};

/// One thing that rules judge, as a flat set of facts. It also sees its parent's facts.
///
/// The code that describes a subject sets every fact, known or not. Describing an empty machine therefore lists all
/// paths with their types, and rules are checked against that list when they load.
class Subject {
 public:
  std::string kind;
  std::string name;
  const Subject* parent = nullptr;
  std::size_t index = 0;          ///< its place in the list that it was made from, for fixes
  Status gravest = Status::fail;  ///< lower where the machine works without it

  /// `path` must outlive the subject: use a literal.
  template <class T>
  void set(std::string_view path, const Fact<T>& fact, bool unverified = false) {
    using Stored = std::conditional_t<std::same_as<T, int>, std::int64_t, T>;
    const auto type = static_cast<Type>(Scalar(std::in_place_type<Stored>).index());
    store(path, {type, fact.map([](const T& value) { return Scalar(std::in_place_type<Stored>, value); }), unverified});
  }
  /// No value is absent.
  template <class T>
  void set(std::string_view path, const std::optional<T>& value, bool unverified = false) {
    set(path, or_absent(value), unverified);
  }
  void set(std::string_view path, bool value);
  /// Empty text is absent.
  void set(std::string_view path, const std::string& text);
  void set(std::string_view path, const char* text) = delete;

  /// Null if no such path exists.
  const Value* find(std::string_view path) const;
  /// Its own paths and its parents', sorted.
  Strings paths() const;

 private:
  void store(std::string_view path, Value value);

  std::unordered_map<std::string_view, Value> m_values;
};

/// A deque, so that parents stay where they are while children are added.
using Subjects = std::deque<Subject>;

Subject& add_subject(Subjects& subjects, std::string kind, std::string name, const Subject* parent,
                     std::size_t index = 0);

}  // namespace gpu_doctor
