#include "base/place.hpp"

#include "base/fields.hpp"
#include "base/result.hpp"

namespace gpu_doctor {

std::string Place::text() const {
  if (m_parent == nullptr) {
    return std::string(m_name);
  }
  if (m_name.empty()) {
    return cat(m_parent->text(), '[', m_position, ']');
  }
  return cat(m_parent->text(), m_parent->m_parent == nullptr ? ": " : ".", shorten(m_name, 80));
}

void Place::refuse(std::string_view cause) const {
  throw UsageError(cat(text(), ": ", cause));
}

void Place::expected(std::string_view what, const Json& found) const {
  refuse(cat("expected ", what, ", found ", shorten(dump_json(found, -1), 60)));
}

void Place::require_object(const Json& json) const {
  if (!json.is_object()) {
    expected("an object", json);
  }
}

void Place::require_list(const Json& json) const {
  if (!json.is_array()) {
    expected("a list", json);
  }
}

void detail::refuse_other_keys(const Json& json, const std::vector<std::string_view>& known, const Place& place) {
  for (const auto& entry : json.items()) {
    if (!has(known, entry.key())) {
      place.key(entry.key()).refuse(cat("unknown key; expected one of ", join(known, ", ")));
    }
  }
}

}  // namespace gpu_doctor
