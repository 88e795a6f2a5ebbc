#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace gpu_doctor {

/// Only declared here: a source file that looks inside one includes <nlohmann/json.hpp> or base/fields.hpp.
using Json = nlohmann::ordered_json;

constexpr int k_json_depth_limit = 64;
constexpr std::size_t k_json_width_limit = 2000;

/// Parses decoded text. Throws a UsageError that starts with `source` for invalid JSON, a repeated key, nesting
/// past k_json_depth_limit or an object with more than k_json_width_limit keys.
Json parse_json(std::string_view text, std::string_view source);

/// Parses an embedded file, which the tests have checked.
Json embedded_json(std::string_view name);

/// An `indent` of -1 gives one line. Invalid UTF-8 is replaced.
std::string dump_json(const Json& json, int indent = 2);

}  // namespace gpu_doctor
