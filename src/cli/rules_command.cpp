#include <array>

#include "base/fields.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "fixes/fix_kinds.hpp"
#include "judge/subjects.hpp"

namespace gpu_doctor {
namespace {

Strings fix_texts(const Rule& rule) {
  Strings texts;
  const auto kinds = fix_kinds();
  for (const auto& fix : rule.fixes) {
    const auto* kind = find_first(kinds, [&](const FixKind& it) { return it.name == fix.kind; });
    texts.push_back(kind != nullptr ? std::string(kind->meaning) : fix.summary.source());
  }
  return texts;
}

/// A project's own id may have no entry in "causes", so its first rule speaks for it.
Cause cause_of(const RuleBook& book, const std::string& id) {
  const auto* cause = book.cause(id);
  return cause != nullptr ? *cause : Cause{.id = id, .meaning = find_first(book.rules, [&](const Rule& it) {
                                                                  return it.id == id;
                                                                })->message.source()};
}

Tables finding_list(const RuleBook& book, const Strings& ids, bool verbose) {
  Table findings{"Findings", {"id", "met", "meaning"}};
  for (const auto& id : ids) {
    const auto cause = cause_of(book, id);
    findings.rows.push_back({id, cause.seen == "real" ? "for real" : cause.seen, cause.meaning});
  }
  Tables tables = {findings};
  for (const auto& subject : verbose ? example_subjects() : Subjects()) {
    constexpr std::array k_types = {"true or false", "number", "version", "text", "list"};
    Table facts{cat("Facts of a ", subject.kind,
                    subject.parent != nullptr ? cat(", beside those of its ", subject.parent->kind) : "")};
    for (const auto& path : subject.paths()) {
      if (subject.parent == nullptr || subject.parent->find(path) == nullptr) {
        facts.rows.push_back({path, k_types.at(static_cast<std::size_t>(subject.find(path)->type))});
      }
    }
    if (find_first(tables, [&](const Table& it) { return it.title == facts.title; }) == nullptr) {
      tables.push_back(facts);
    }
  }
  return tables;
}

void add_finding_tables(Tables& tables, const Cause& cause, const std::vector<const Rule*>& rules) {
  tables.push_back({cause.id, {}, {{"Meaning", cause.meaning}, {"How to tell", cause.tell}, {"Fix", cause.fix}}});
  std::erase_if(tables.back().rows, [](const Strings& row) { return row[1].empty(); });
  for (const auto* rule : rules) {
    Table table{cat("Rule ", rule->name),
                {},
                {{"Says", rule->message.source()},
                 {"Severity", cat(status_name(rule->severity), rule->needed_for.empty() ? "" : " for ",
                                  join(rule->needed_for, ", "))}},
                2};
    for (const auto& fix : fix_texts(*rule)) {
      table.rows.push_back({"Fix", fix});
    }
    for (const auto& source : rule->sources) {
      table.rows.push_back({"Source", source});
    }
    tables.push_back(table);
  }
}

}  // namespace

int run_rules(const Options& options) {
  const auto book = load_knowledge(options).book;
  const auto wanted = options.operands.empty() ? "" : lower(trim(options.operands.front()));
  auto ids = book.ids();
  std::sort(ids.begin(), ids.end());
  Tables tables = wanted.empty() ? finding_list(book, ids, options.verbose) : Tables();
  auto json = Json::array();
  for (const auto& id : ids) {
    const bool whole = wanted.empty() || id == wanted || before(id, ".") == wanted;
    std::vector<const Rule*> rules;
    for (const auto& rule : book.rules) {
      rules.insert(rules.end(), rule.id == id && (whole || rule.name == wanted) ? 1 : 0, &rule);
    }
    if (!whole && rules.empty()) {
      continue;
    }
    auto& entry = json.emplace_back(write_json(cause_of(book, id)));
    entry["rules"] = Json::array();
    for (const auto* rule : rules) {
      entry["rules"].push_back({{"name", rule->name},
                                {"severity", status_name(rule->severity)},
                                {"needed_for", rule->needed_for},
                                {"message", rule->message.source()},
                                {"fixes", fix_texts(*rule)},
                                {"sources", rule->sources}});
    }
    if (!wanted.empty()) {
      add_finding_tables(tables, cause_of(book, id), rules);
    }
  }
  if (json.empty() || options.operands.size() > 1) {
    throw UsageError(cat("rules '", shorten(join(options.operands, " "), 80),
                         "': expected one finding id, area or rule name; the nearest are ",
                         join(nearest(wanted, ids, 3), ", ")));
  }
  emit_tables(options, tables, [&] { return Json{{"findings", json}}; });
  return k_exit_pass;
}

}  // namespace gpu_doctor
