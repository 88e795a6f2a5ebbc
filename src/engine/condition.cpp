#include "engine/condition.hpp"

namespace gpu_doctor {
namespace {

using Operator = Condition::Operator;

bool at_least(const Scalar& value, const Scalar& bound) {
  const auto* version = std::get_if<Version>(&value);
  return version != nullptr ? version->at_least(std::get<Version>(bound)) : value >= bound;
}

bool compare(Operator operation, const Scalar& value, const Scalar& operand) {
  switch (operation) {
    case Operator::at_least:
      return at_least(value, operand);
    case Operator::at_most:
      return at_least(operand, value);
    case Operator::above:
      return !at_least(operand, value);
    case Operator::below:
      return !at_least(value, operand);
    case Operator::contains: {
      const auto* list = std::get_if<Strings>(&value);
      const auto& part = std::get<std::string>(operand);
      return list != nullptr ? has(*list, part) : contains(std::get<std::string>(value), part);
    }
    default:
      return at_least(value, operand) && at_least(operand, value);
  }
}

/// `yes` for a known value, else what its gap does to a comparison.
Answer availability(const Value* value) {
  if (value == nullptr || value->fact.is_skipped()) {
    return {Truth::skipped};
  }
  if (value->fact.is_unknown()) {
    return {Truth::unknown, false, value->fact.reason()};
  }
  return {value->fact ? Truth::yes : Truth::no, value->unverified};
}

Answer both(Answer left, Answer right) {
  if (left.truth == right.truth) {
    left.unverified =
        left.truth == Truth::no ? left.unverified && right.unverified : left.unverified || right.unverified;
    return left;
  }
  return left.truth < right.truth ? std::move(left) : std::move(right);
}

Answer negated(Answer answer) {
  answer.truth = answer.truth == Truth::yes ? Truth::no : answer.truth == Truth::no ? Truth::yes : answer.truth;
  return answer;
}

Answer evaluate_comparison(const Condition& condition, const Subject& subject) {
  const auto* value = subject.find(condition.path);
  const auto* operand = condition.operand_path.empty() ? nullptr : subject.find(condition.operand_path);
  auto answer = availability(value);
  if (!condition.operand_path.empty()) {
    answer = both(answer, availability(operand));
  }
  if (answer.truth != Truth::yes || condition.operation == Operator::present) {
    return answer;
  }
  const auto holds = [&](const Scalar& other) { return compare(condition.operation, *value->fact, other); };
  const bool result = operand != nullptr ? holds(*operand->fact) : find_first(condition.literals, holds) != nullptr;
  answer.truth = result ? Truth::yes : Truth::no;
  return answer;
}

}  // namespace

Answer Condition::evaluate(const Subject& subject) const {
  if (operation == Operator::negation) {
    return negated(parts.front().evaluate(subject));
  }
  if (operation != Operator::all && operation != Operator::any) {
    return evaluate_comparison(*this, subject);
  }
  // "any" is "not all not".
  const auto orient = [&](Answer answer) { return operation == Operator::any ? negated(std::move(answer)) : answer; };
  Answer answer;
  for (const auto& part : parts) {
    answer = both(std::move(answer), orient(part.evaluate(subject)));
    if (answer.truth == Truth::no && !answer.unverified) {
      break;
    }
  }
  return orient(std::move(answer));
}

Strings Condition::paths() const {
  Strings all;
  for (const auto& own : {path, operand_path}) {
    if (!own.empty()) {
      all.push_back(own);
    }
  }
  for (const auto& part : parts) {
    for (const auto& other : part.paths()) {
      add_once(all, other);
    }
  }
  return all;
}

}  // namespace gpu_doctor
