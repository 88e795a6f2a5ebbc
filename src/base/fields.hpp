#pragma once

// The JSON form of any struct that lists its members once:
//
//   static void fields(auto& self, auto&& visit) { visit("name", self.name); ... }
//
// A Fact is its value, null (absent), {"unknown": REASON}, or a missing key (skipped). An empty optional is a missing
// key. A type with `parse`, `text` and `k_expected`, such as Version, is a string. Include this in source files only.

#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "base/fact.hpp"
#include "base/json.hpp"
#include "base/place.hpp"
#include "base/text.hpp"

namespace gpu_doctor {
namespace detail {

template <class T, template <class...> class Template>
constexpr bool k_is = false;
template <template <class...> class Template, class... Arguments>
constexpr bool k_is<Template<Arguments...>, Template> = true;

template <class T>
concept Textual = requires {
  T::k_expected;
};

template <class T>
concept Record = std::is_class_v<T> && !Textual<T> && !std::same_as<T, std::string> && !std::same_as<T, Json> &&
                 !k_is<T, std::vector> && !k_is<T, std::map> && !k_is<T, std::optional> && !k_is<T, Fact>;

template <class T>
bool is_left_out(const T& value) {
  if constexpr (k_is<T, Fact>) {
    return value.is_skipped();
  } else if constexpr (k_is<T, std::optional>) {
    return !value;
  } else {
    return false;
  }
}

/// Throws if `json` has a key that is not among `known`.
void refuse_other_keys(const Json& json, const std::vector<std::string_view>& known, const Place& place);

template <class T>
void read_scalar(const Json& json, T& out, const Place& place) {
  if constexpr (Textual<T>) {
    auto value = json.is_string() ? T::parse(json.get_ref<const std::string&>()) : std::nullopt;
    if (!value) {
      place.expected(T::k_expected, json);
    }
    out = std::move(*value);
  } else if constexpr (std::same_as<T, std::string>) {
    out = json.is_string() ? json.get_ref<const std::string&>() : (place.expected("text in quotes", json), out);
  } else if constexpr (std::same_as<T, bool>) {
    out = json.is_boolean() ? json.get<bool>() : (place.expected("true or false", json), out);
  } else if constexpr (std::integral<T>) {
    const bool fits = json.is_number_unsigned()
                          ? std::in_range<T>(json.get<std::uint64_t>())
                          : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
    out = fits ? json.get<T>() : (place.expected("a whole number", json), out);
  } else {
    out = json.is_number() ? json.get<T>() : (place.expected("a number", json), out);
  }
}

}  // namespace detail

template <class T>
Json write_json(const T& value) {
  if constexpr (detail::k_is<T, Fact>) {
    return value ? write_json(*value) : value.is_unknown() ? Json{{"unknown", value.reason()}} : Json();
  } else if constexpr (detail::k_is<T, std::optional>) {
    return value ? write_json(*value) : Json();
  } else if constexpr (detail::k_is<T, std::vector>) {
    auto json = Json::array();
    for (const auto& element : value) {
      json.push_back(write_json(element));
    }
    return json;
  } else if constexpr (detail::k_is<T, std::map>) {
    auto json = Json::object();
    for (const auto& [key, element] : value) {
      json[key] = write_json(element);
    }
    return json;
  } else if constexpr (detail::Textual<T>) {
    return Json(value.text());
  } else if constexpr (detail::Record<T>) {
    auto json = Json::object();
    T::fields(value, [&](const char* key, const auto& member) {
      if (!detail::is_left_out(member)) {
        json[key] = write_json(member);
      }
    });
    return json;
  } else {
    return Json(value);
  }
}

/// Fills `out`, where a missing key keeps its default and a list grows. A wrong type throws a UsageError that names
/// the place; so does an unknown key, if the place is strict.
template <class T>
void read_json(const Json& json, T& out, const Place& place) {
  if constexpr (std::same_as<T, Json>) {
    out = json;
  } else if constexpr (detail::k_is<T, Fact>) {
    if (json.is_null()) {
      out = Absent{};
    } else if (json.is_object() && json.contains("unknown")) {
      Unknown unknown;
      read_json(json["unknown"], unknown.reason, place.key("unknown"));
      out = std::move(unknown);
    } else {
      out = std::decay_t<decltype(*out)>{};
      read_json(json, *out, place);
    }
  } else if constexpr (detail::k_is<T, std::optional>) {
    if (!json.is_null()) {
      out = typename T::value_type{};
      read_json(json, *out, place);
    }
  } else if constexpr (detail::k_is<T, std::vector>) {
    place.require_list(json);
    for (std::size_t i = 0; i < json.size(); ++i) {
      read_json(json[i], out.emplace_back(), place.index(i));
    }
  } else if constexpr (detail::k_is<T, std::map>) {
    place.require_object(json);
    for (const auto& [key, element] : json.get_ref<const Json::object_t&>()) {
      read_json(element, out[key], place.key(key));
    }
  } else if constexpr (detail::Record<T>) {
    place.require_object(json);
    std::size_t used = 0;
    T::fields(out, [&](std::string_view key, auto& member) {
      if (const auto found = json.find(key); found != json.end()) {
        ++used;
        read_json(*found, member, place.key(key));
      }
    });
    if (place.is_strict() && used != json.size()) {
      std::vector<std::string_view> known;
      T::fields(out, [&](std::string_view key, auto& /*member*/) { known.push_back(key); });
      detail::refuse_other_keys(json, known, place);
    }
  } else {
    detail::read_scalar(json, out, place);
  }
}

template <class T>
T read_json(const Json& json, const Place& place) {
  T value{};
  read_json(json, value, place);
  return value;
}

}  // namespace gpu_doctor
