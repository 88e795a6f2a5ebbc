#include "engine/evaluation.hpp"

namespace gpu_doctor {
namespace {

bool is_needed(const Rule& rule, const Needs& needs) {
  return rule.needed_for.empty() ||
         find_first(rule.needed_for, [&](const std::string& need) { return needs.covers(need); }) != nullptr;
}

Match make_match(const Rule& rule, const Subject& subject, const Answer& answer, const Needs& needs) {
  Match match{&rule, &subject, rule.severity, answer.unverified};
  if (rule.fails_when && rule.fails_when->evaluate(subject).truth == Truth::yes) {
    match = {&rule, &subject, Status::fail};
  }
  match.status = std::min({match.status, subject.gravest, match.unverified ? Status::warn : Status::fail});
  if (!is_needed(rule, needs)) {
    const bool undecided = rule.severity == Status::unknown;
    match.status = undecided ? Status::skipped : std::min({match.status, needs.outside, rule.unneeded});
  }
  return match;
}

/// Two subjects are unrelated only if they belong to different things of one kind, such as two GPUs.
bool are_related(const Subject& left, const Subject& right) {
  for (const auto* one = &left; one != nullptr; one = one->parent) {
    for (const auto* other = &right; other != nullptr; other = other->parent) {
      if (one->kind == other->kind && one != other) {
        return false;
      }
    }
  }
  return true;
}

/// An id stands once for a subject, at its gravest. Notes may stand side by side, since each names another bug.
void add_match(std::vector<Match>& matches, const Match& match) {
  for (auto& earlier : matches) {
    const bool any_note = earlier.status == Status::note || match.status == Status::note;
    const bool one_is_a_remark = earlier.rule->severity == Status::note || match.rule->severity == Status::note;
    if (earlier.rule->id == match.rule->id && earlier.subject == match.subject && !(any_note && one_is_a_remark)) {
      earlier = match.status > earlier.status ? match : earlier;
      return;
    }
  }
  matches.push_back(match);
}

Match* find_cause(std::vector<Match>& matches, const Match& symptom) {
  Match* best = nullptr;
  for (auto& cause : matches) {
    // A note explains nothing that counts, and a spare device's trouble does not explain the machine's.
    const bool weighty =
        (cause.status > Status::note || (symptom.status == Status::note && cause.rule->severity > Status::note)) &&
        cause.subject->gravest >= std::min(symptom.status, symptom.subject->gravest);
    if (weighty && symptom.rule->may_be_caused_by(cause.rule->id) && are_related(*cause.subject, *symptom.subject) &&
        (best == nullptr || cause.status > best->status)) {
      best = &cause;
    }
  }
  return best;
}

/// A cause takes on the weight of its symptoms, so folding never changes the verdict.
void fold(std::vector<Match>& matches) {
  std::vector<Match*> causes;
  for (const auto& match : matches) {
    causes.push_back(find_cause(matches, match));
  }
  for (std::size_t i = 0; i < matches.size(); ++i) {
    auto* root = causes[i];
    while (root != nullptr && causes[static_cast<std::size_t>(root - matches.data())] != nullptr) {
      root = causes[static_cast<std::size_t>(root - matches.data())];
    }
    if (root != nullptr) {
      matches[i].caused_by = root->rule->id;
      root->status = std::max(root->status, matches[i].status);
    }
  }
  std::erase_if(matches, [](const Match& match) { return match.rule->catch_all && !match.caused_by.empty(); });
}

struct OpenRule {
  const Rule* rule;
  const Subject* subject;
  Answer answer;
};

void add_open_rule(Evaluation& result, const OpenRule& open) {
  const auto& id = open.rule->id;
  const bool settled = find_first(result.matches, [&](const Match& it) {
                         return it.status > Status::note && are_related(*it.subject, *open.subject) &&
                                (it.rule->id == id || open.rule->may_be_caused_by(it.rule->id));
                       }) != nullptr;
  if (settled) {
    return;
  }
  if (open.answer.truth == Truth::skipped || std::min(open.rule->severity, open.subject->gravest) < Status::unknown) {
    add_once(result.not_judged, id);
    return;
  }
  auto* doubt = find_first(result.doubts, [&](const Doubt& it) { return it.reason == open.answer.reason; });
  add_once((doubt != nullptr ? *doubt : result.doubts.emplace_back(Doubt{open.answer.reason, open.subject})).ids, id);
}

}  // namespace

Evaluation evaluate(const RuleBook& book, const Subjects& subjects, const Needs& needs, const Strings& ignored) {
  Evaluation result;
  std::vector<OpenRule> open_rules;
  for (const auto& rule : book.rules) {
    for (const auto& subject : subjects) {
      auto answer = subject.kind == rule.for_each ? rule.fires.evaluate(subject) : Answer{Truth::no};
      if (answer.truth == Truth::yes) {
        if (const auto match = make_match(rule, subject, answer, needs); match.status != Status::skipped) {
          add_match(result.matches, match);
        }
      } else if (answer.truth != Truth::no && rule.severity > Status::note && is_needed(rule, needs) &&
                 !has(ignored, rule.id)) {
        open_rules.push_back({&rule, &subject, std::move(answer)});
      }
    }
  }
  for (const auto& open : open_rules) {
    add_open_rule(result, open);
  }
  fold(result.matches);
  std::erase_if(result.matches,
                [&](const Match& it) { return has(ignored, it.rule->id) || has(ignored, it.caused_by); });
  std::stable_sort(result.matches.begin(), result.matches.end(), [](const Match& left, const Match& right) {
    return std::pair(left.caused_by.empty(), left.status) > std::pair(right.caused_by.empty(), right.status);
  });
  return result;
}

}  // namespace gpu_doctor
