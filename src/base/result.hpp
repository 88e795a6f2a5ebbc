#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace gpu_doctor {

/// Invalid user input, the only thing that is thrown on purpose. `main` prints it and exits with 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Error {
  enum class Kind { other, not_found, denied, blocked, too_large };

  std::string message;
  Kind kind = Kind::other;  ///< `denied` is EACCES (file modes); `blocked` is EPERM (a cgroup or a sandbox)
};

/// A value, or the reason why there is none.
template <class T>
class Result {
 public:
  Result(T value) : m_state(std::move(value)) {}
  Result(Error error) : m_state(std::move(error)) {}

  explicit operator bool() const { return m_state.index() == 0; }
  T& operator*() { return std::get<0>(m_state); }
  const T& operator*() const { return std::get<0>(m_state); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  T value_or(T fallback) const { return *this ? **this : fallback; }
  const Error& error() const { return std::get<1>(m_state); }

 private:
  std::variant<T, Error> m_state;
};

/// The value of a Result that has nothing to return.
struct Done {};

}  // namespace gpu_doctor
