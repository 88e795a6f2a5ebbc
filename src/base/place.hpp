#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

namespace gpu_doctor {

/// Where in a JSON file a value stands, for error messages. It refers to its parent, so it lives on the stack.
class Place {
 public:
  enum class Keys { lenient, strict };

  /// Under `strict`, a key that the reader does not know is an error.
  explicit Place(std::string_view file, Keys keys = Keys::lenient) : m_name(file), m_keys(keys) {}

  Place key(std::string_view name) const { return {this, name, 0}; }
  Place index(std::size_t position) const { return {this, {}, position}; }
  bool is_strict() const { return m_keys == Keys::strict; }
  /// "rules.json: rules[3].when"
  std::string text() const;

  /// These throw a UsageError that starts with the place.
  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void expected(std::string_view what, const Json& found) const;
  void require_object(const Json& json) const;
  void require_list(const Json& json) const;

 private:
  Place(const Place* parent, std::string_view name, std::size_t position)
      : m_parent(parent), m_name(name), m_position(position), m_keys(parent->m_keys) {}

  const Place* m_parent = nullptr;
  std::string_view m_name;
  std::size_t m_position = 0;
  Keys m_keys;
};

}  // namespace gpu_doctor
