#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace gpu_doctor {

/// Not looked at: left out of a query, by an option, or missing from a stored snapshot.
struct Skipped {};
/// Looked for, and not there.
struct Absent {};
/// Tried, and could not tell.
struct Unknown {
  std::string reason;
};

/// One observation. It starts out skipped, and converts to true only when it is known.
template <class T>
class Fact {
 public:
  Fact() = default;
  Fact(Skipped /*tag*/) {}
  Fact(Absent /*tag*/) : m_state(State::absent) {}
  Fact(Unknown tag) : m_state(State::unknown), m_reason(std::move(tag.reason)) {}
  Fact(T value) : m_state(State::known), m_value(std::move(value)) {}
  Fact(const char* text) requires std::same_as<T, std::string> : m_state(State::known), m_value(text) {}

  explicit operator bool() const { return m_state == State::known; }
  bool is_skipped() const { return m_state == State::skipped; }
  bool is_absent() const { return m_state == State::absent; }
  bool is_unknown() const { return m_state == State::unknown; }
  const std::string& reason() const { return m_reason; }
  /// Whether it is known and equal to `value`.
  template <class U>
  bool is(const U& value) const {
    return *this && **this == value;
  }

  T& operator*() { return m_value.value(); }
  const T& operator*() const { return m_value.value(); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  T value_or(T fallback) const { return *this ? **this : fallback; }

  /// `change(value)`, which returns a Fact, if this is known; else the same kind of gap.
  template <class Change>
  auto then(Change change) const -> decltype(change(std::declval<const T&>())) {
    if (*this) {
      return change(**this);
    }
    if (is_unknown()) {
      return Unknown{reason()};
    }
    if (is_absent()) {
      return Absent{};
    }
    return Skipped{};
  }

  /// The same for a `change` that returns a plain value.
  template <class Change>
  auto map(Change change) const {
    return then([&](const T& value) { return Fact<std::decay_t<decltype(change(value))>>(change(value)); });
  }

  /// A member of the known value.
  template <class Member, class Owner>
  auto operator[](Member Owner::*member) const {
    if constexpr (requires(Member nested) { nested.is_skipped(); }) {
      return then([&](const T& value) { return value.*member; });
    } else {
      return map([&](const T& value) { return value.*member; });
    }
  }

 private:
  // A std::variant would say the same, and is far slower to compile.
  enum class State { skipped, absent, unknown, known };

  State m_state = State::skipped;
  std::optional<T> m_value;
  std::string m_reason;
};

/// The elements of a known list, else none.
template <class T>
std::span<const T> items(const Fact<std::vector<T>>& list) {
  return list ? std::span<const T>(*list) : std::span<const T>();
}

template <class T>
Fact<T> or_absent(std::optional<T> value) {
  return value ? Fact<T>(std::move(*value)) : Absent{};
}

template <class T>
Fact<T> or_unknown(std::optional<T> value, std::string reason) {
  return value ? Fact<T>(std::move(*value)) : Unknown{std::move(reason)};
}

}  // namespace gpu_doctor
