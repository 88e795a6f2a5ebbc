#include <array>

#include "base/fields.hpp"
#include "engine/condition.hpp"

namespace gpu_doctor {
namespace {

using Operator = Condition::Operator;

/// In the order of Operator.
constexpr std::array<std::string_view, 11> k_operators = {"all",     "any",   "not",   "present", "equals",  "at_least",
                                                          "at_most", "above", "below", "one_of",  "contains"};
constexpr std::array<std::string_view, 5> k_types = {"true or false", "a number", "a version", "text", "a list"};

std::string_view type_name(Type type) {
  return k_types.at(static_cast<std::size_t>(type));
}

Scalar read_literal(const Json& json, Type type, const Place& place) {
  switch (type) {
    case Type::truth:
      return read_json<bool>(json, place);
    case Type::number:
      return read_json<std::int64_t>(json, place);
    case Type::version:
      return read_json<Version>(json, place);
    default:
      return read_json<std::string>(json, place);
  }
}

bool applies_to(Operator operation, Type type) {
  if (operation == Operator::contains) {
    return type == Type::text || type == Type::list;
  }
  if (operation == Operator::equals || operation == Operator::one_of) {
    return type != Type::list;
  }
  return operation == Operator::present || type == Type::number || type == Type::version;
}

Condition negation(Condition condition) {
  return {Operator::negation, {std::move(condition)}};
}

Condition read_comparison(Condition condition, const Json& operand, const Subject& example, const Place& place) {
  const auto type = require_path(example, condition.path, place).type;
  if (!applies_to(condition.operation, type)) {
    place.refuse(cat("does not apply to ", condition.path, ", which is ", type_name(type)));
  }
  const auto operand_type = type == Type::list ? Type::text : type;
  if (condition.operation == Operator::present) {
    return read_json<bool>(operand, place) ? condition : negation(condition);
  }
  if (condition.operation == Operator::one_of) {
    place.require_list(operand);
    for (std::size_t i = 0; i < operand.size(); ++i) {
      condition.literals.push_back(read_literal(operand[i], type, place.index(i)));
    }
  } else if (operand.is_object() && operand.size() == 1 && operand.contains("fact")) {
    read_json(operand["fact"], condition.operand_path, place.key("fact"));
    if (require_path(example, condition.operand_path, place).type != operand_type) {
      place.refuse(cat(condition.operand_path, " is not ", type_name(operand_type)));
    }
  } else {
    condition.literals.push_back(read_literal(operand, operand_type, place));
  }
  return condition;
}

Condition read_parts(Operator operation, const Json& json, const Subject& example, const Place& place) {
  place.require_list(json);
  Condition condition{operation};
  for (std::size_t i = 0; i < json.size(); ++i) {
    condition.parts.push_back(Condition::parse(json[i], example, place.index(i)));
  }
  return condition;
}

}  // namespace

const Value& require_path(const Subject& example, std::string_view path, const Place& place) {
  const auto* value = example.find(path);
  if (value == nullptr) {
    place.refuse(cat("a ", example.kind, " has no fact \"", shorten(path, 80), "\"; the nearest are ",
                     join(nearest(path, example.paths(), 3), ", ")));
  }
  return *value;
}

Condition Condition::parse(const Json& json, const Subject& example, const Place& place) {
  if (json.is_array()) {
    return read_parts(Operator::all, json, example, place);
  }
  if (json.is_string()) {
    const auto& path = json.get_ref<const std::string&>();
    const bool is_truth = require_path(example, path, place).type == Type::truth;
    return is_truth ? Condition{Operator::equals, {}, path, {true}} : Condition{Operator::present, {}, path};
  }
  place.require_object(json);
  Condition all;
  for (const auto& [key, operand] : json.get_ref<const Json::object_t&>()) {
    if (key == "fact") {
      continue;
    }
    const auto inner = place.key(key);
    if (!has(k_operators, key)) {
      inner.refuse(cat("unknown operator; expected one of ", join(k_operators, ", ")));
    }
    const auto operation =
        static_cast<Operator>(std::find(k_operators.begin(), k_operators.end(), key) - k_operators.begin());
    if ((operation > Operator::negation) != json.contains("fact")) {
      inner.refuse(json.contains("fact") ? "cannot stand beside \"fact\"" : "needs a \"fact\" beside it");
    }
    if (operation == Operator::negation) {
      all.parts.push_back(negation(parse(operand, example, inner)));
    } else if (operation < Operator::negation) {
      all.parts.push_back(read_parts(operation, operand, example, inner));
    } else {
      const auto path = read_json<std::string>(json["fact"], place.key("fact"));
      all.parts.push_back(read_comparison({operation, {}, path}, operand, example, inner));
    }
  }
  if (all.parts.empty()) {
    place.expected("a condition with an operator", json);
  }
  return all.parts.size() == 1 ? all.parts.front() : all;
}

}  // namespace gpu_doctor
