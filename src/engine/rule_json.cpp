#include <set>

#include "base/fields.hpp"
#include "engine/rule.hpp"

namespace gpu_doctor {
namespace {

struct WrittenFix {
  std::string kind;
  std::optional<Json> when;
  std::string summary;
  std::string install;
  Strings commands;
  std::map<std::string, std::optional<std::string>> env;
  bool needs_root = false;
  bool needs_reboot = false;

  static void fields(auto& self, auto&& visit) {
    visit("kind", self.kind);
    visit("when", self.when);
    visit("summary", self.summary);
    visit("install", self.install);
    visit("commands", self.commands);
    visit("env", self.env);
    visit("needs_root", self.needs_root);
    visit("needs_reboot", self.needs_reboot);
  }
};

struct WrittenRule {
  std::string name;
  std::string id;
  std::string for_each = "machine";
  Strings needed_for;
  std::string unneeded = "warn";
  std::optional<Json> when;
  std::optional<Json> expect;
  std::string severity = "fail";
  std::optional<Json> fails_when;
  bool catch_all = false;
  Strings caused_by;
  std::string message;
  Strings evidence;
  std::vector<Json> fixes;
  Strings sources;

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("id", self.id);
    visit("for_each", self.for_each);
    visit("needed_for", self.needed_for);
    visit("unneeded", self.unneeded);
    visit("when", self.when);
    visit("expect", self.expect);
    visit("severity", self.severity);
    visit("fails_when", self.fails_when);
    visit("catch_all", self.catch_all);
    visit("caused_by", self.caused_by);
    visit("message", self.message);
    visit("evidence", self.evidence);
    visit("fixes", self.fixes);
    visit("sources", self.sources);
  }
};

void require_one_of(const std::string& value, const Strings& allowed, const Place& place) {
  if (!has(allowed, value)) {
    place.expected(cat("one of ", join(allowed, ", ")), value);
  }
}

std::vector<Phrase> read_phrases(const Strings& texts, const Subject& example, const Place& place) {
  std::vector<Phrase> phrases;
  for (const auto& text : texts) {
    phrases.push_back(Phrase::parse(text, example, place.index(phrases.size())));
  }
  return phrases;
}

FixRule read_fix(const Json& json, const Subject& example, const Vocabulary& vocabulary, const Place& place) {
  const auto written = json.is_string() ? WrittenFix{json.get<std::string>()} : read_json<WrittenFix>(json, place);
  if (written.summary.empty()) {
    require_one_of(written.kind, vocabulary.fix_kinds, place);
  }
  return {written.kind,
          written.when ? Condition::parse(*written.when, example, place.key("when")) : Condition(),
          Phrase::parse(written.summary, example, place.key("summary")),
          written.install,
          read_phrases(written.commands, example, place.key("commands")),
          written.env,
          written.needs_root,
          written.needs_reboot};
}

void check_words(const WrittenRule& written, const Vocabulary& vocabulary, const Place& place) {
  if (written.name.empty() || written.id.empty() || written.message.empty() || (!written.when && !written.expect)) {
    place.refuse(R"(a rule needs "name", "id", "message", and "when" or "expect")");
  }
  require_one_of(written.severity, {"fail", "unknown", "warn", "note"}, place.key("severity"));
  require_one_of(written.unneeded, {"warn", "note", "omit"}, place.key("unneeded"));
  for (const auto& need : written.needed_for) {
    require_one_of(need, vocabulary.needs, place.key("needed_for"));
  }
  Strings kinds;
  for (const auto& example : vocabulary.examples) {
    add_once(kinds, example.kind);
  }
  require_one_of(written.for_each, kinds, place.key("for_each"));
}

Rule read_rule(const Json& json, const Vocabulary& vocabulary, const Place& place) {
  const auto written = read_json<WrittenRule>(json, place);
  check_words(written, vocabulary, place);
  const auto& example =
      *find_first(vocabulary.examples, [&](const Subject& it) { return it.kind == written.for_each; });
  Rule rule{.name = written.name,
            .id = written.id,
            .for_each = written.for_each,
            .needed_for = written.needed_for,
            .unneeded = parse_status(written.unneeded).value_or(Status::skipped),
            .severity = parse_status(written.severity).value_or(Status::fail),
            .catch_all = written.catch_all,
            .caused_by = written.caused_by,
            .message = Phrase::parse(written.message, example, place.key("message")),
            .evidence = read_phrases(written.evidence, example, place.key("evidence")),
            .sources = written.sources};
  if (written.when) {
    rule.fires.parts.push_back(Condition::parse(*written.when, example, place.key("when")));
  }
  if (written.expect) {
    rule.fires.parts.push_back(
        {Condition::Operator::negation, {Condition::parse(*written.expect, example, place.key("expect"))}});
  }
  if (written.fails_when) {
    rule.fails_when = Condition::parse(*written.fails_when, example, place.key("fails_when"));
  }
  for (const auto& fix : written.fixes) {
    rule.fixes.push_back(read_fix(fix, example, vocabulary, place.key("fixes").index(rule.fixes.size())));
  }
  return rule;
}

}  // namespace

void RuleBook::add(const Json& json, const Vocabulary& vocabulary, const Place& place) {
  if (json.contains("causes")) {
    read_json(json["causes"], causes, place.key("causes"));
  }
  if (!json.contains("rules")) {
    return;
  }
  const auto list = place.key("rules");
  list.require_list(json["rules"]);
  std::set<std::string> names;
  for (const auto& rule : rules) {
    names.insert(rule.name);
  }
  for (std::size_t i = 0; i < json["rules"].size(); ++i) {
    auto rule = read_rule(json["rules"][i], vocabulary, list.index(i));
    if (!names.insert(rule.name).second) {
      list.index(i).refuse(cat("another rule is already named ", rule.name));
    }
    rules.push_back(std::move(rule));
  }
}

}  // namespace gpu_doctor
