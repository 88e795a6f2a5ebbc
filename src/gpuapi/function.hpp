#pragma once

#include <string_view>
#include <type_traits>

#include "base/text.hpp"
#include "facts/outcome.hpp"
#include "gpuapi/announce.hpp"
#include "platform/library.hpp"

namespace gpu_doctor {

template <class Signature>
class Function;

/// A vendor function that is looked up at run time, and announced before each call.
template <class Return, class... Arguments>
class Function<Return(Arguments...)> {
 public:
  /// What a function that the library lacks returns in the place of an error code.
  static constexpr int k_missing = -9999;

  /// `older` is tried if there is no `symbol`, and must have the same signature.
  Function(const Library& library, const char* symbol, const char* older = nullptr) : m_name(before(symbol, "_v")) {
    void* address = library.symbol(symbol);
    address = address == nullptr && older != nullptr ? library.symbol(older) : address;
    m_pointer = reinterpret_cast<Return (*)(Arguments...)>(address);
  }

  explicit operator bool() const { return m_pointer != nullptr; }
  std::string_view name() const { return m_name; }

  Return operator()(Arguments... arguments) const {
    if (m_pointer == nullptr) {
      if constexpr (std::is_pointer_v<Return>) {
        return nullptr;
      } else {
        return k_missing;
      }
    }
    announce(m_name);
    return m_pointer(arguments...);
  }

 private:
  std::string_view m_name;
  Return (*m_pointer)(Arguments...) = nullptr;
};

/// A sequence of calls that stops at the first error.
class Steps {
 public:
  /// Makes the call unless an earlier one failed.
  template <class... Arguments>
  Steps& operator()(const Function<int(Arguments...)>& function, std::type_identity_t<Arguments>... arguments) {
    if (*this) {
      record(function, function(arguments...));
    }
    return *this;
  }

  template <class Signature>
  void record(const Function<Signature>& function, int code) {
    if (*this && !function) {
      outcome = {.call = std::string(function.name()), .detail = "is missing from the library"};
    } else if (*this && code != 0) {
      outcome = {std::string(function.name()), code};
    }
  }

  explicit operator bool() const { return outcome.passed(); }

  Outcome outcome;
};

/// Announces the load too, since a library's constructors can hang or crash.
inline Result<Library> load_library(const std::string& name) {
  announce(cat("the loading of ", name));
  return Library::open(name);
}

}  // namespace gpu_doctor
