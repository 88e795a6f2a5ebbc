#pragma once

#include "engine/condition.hpp"
#include "engine/phrase.hpp"

// The contents of rules/. docs/rules.md explains the format.

namespace gpu_doctor {

/// What a finding's id means, whichever rule reports it.
struct Cause {
  std::string id;
  std::string area;     ///< the report's line that it counts against
  std::string meaning;  ///< one sentence
  std::string tell;     ///< how to tell it from causes with the same symptom
  std::string fix;      ///< the usual remedy, for when nothing is known about the machine
  std::string seen;     ///< "real" if tests or runs met it with real hardware or software, else "simulated"

  static void fields(auto& self, auto&& visit) {
    visit("id", self.id);
    visit("area", self.area);
    visit("meaning", self.meaning);
    visit("tell", self.tell);
    visit("fix", self.fix);
    visit("seen", self.seen);
  }
};

/// Either a kind of fix that is worked out in C++, or one that is written out.
struct FixRule {
  std::string kind;
  Condition when;
  Phrase summary;
  std::string install;  ///< a `what` of the packages table, whose commands come first
  std::vector<Phrase> commands;
  std::map<std::string, std::optional<std::string>> env;  ///< variables to set, or to remove
  bool needs_root = false;
  bool needs_reboot = false;
};

struct Rule {
  std::string name;
  std::string id;
  std::string for_each;
  Strings needed_for;              ///< empty for always
  Status unneeded = Status::warn;  ///< the most that it is outside the default purposes; skipped leaves it out
  Condition fires;
  Status severity = Status::fail;
  std::optional<Condition> fails_when;  ///< raises a milder severity
  bool catch_all = false;               ///< left out when one of `caused_by` explains it
  Strings caused_by;                    ///< ids, or prefixes such as "host.*"
  Phrase message;
  std::vector<Phrase> evidence;
  std::vector<FixRule> fixes;
  Strings sources;

  bool may_be_caused_by(std::string_view cause) const;
};

/// What rule files may name.
struct Vocabulary {
  Subjects examples;  ///< one of each kind
  Strings needs;
  Strings fix_kinds;
};

struct RuleBook {
  std::vector<Cause> causes;
  std::vector<Rule> rules;

  /// Adds the "causes" and "rules" of one file, or throws a UsageError that names the place.
  void add(const Json& json, const Vocabulary& vocabulary, const Place& place);
  /// Throws if `caused_by` has a cycle.
  void check_acyclic(const Place& place) const;

  const Cause* cause(std::string_view id) const;
  /// Every finding id, in the order of the files.
  Strings ids() const;
};

}  // namespace gpu_doctor
