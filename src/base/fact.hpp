#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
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
  Fact(Absent tag) : m_state(tag) {}
  Fact(Unknown tag) : m_state(std::move(tag)) {}
  Fact(T value) : m_state(std::move(value)) {}
  Fact(const char* text) requires std::same_as<T, std::string> : m_state(std::string(text)) {}

  explicit operator bool() const { return std::holds_alternative<T>(m_state); }
  bool is_skipped() const { return std::holds_alternative<Skipped>(m_state); }
  bool is_absent() const { return std::holds_alternative<Absent>(m_state); }
  bool is_unknown() const { return std::holds_alternative<Unknown>(m_state); }
  const std::string& reason() const { return std::get<Unknown>(m_state).reason; }
  /// Whether it is known and equal to `value`.
  template <class U>
  bool is(const U& value) const {
    return *this && **this == value;
  }

  T& operator*() { return std::get<T>(m_state); }
  const T& operator*() const { return std::get<T>(m_state); }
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
  std::variant<Skipped, Absent, Unknown, T> m_state;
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
