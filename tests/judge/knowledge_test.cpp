// The built-in data and rules agree with each other, and rule files are checked when they load.
#include "judge/knowledge.hpp"

#include <catch2/catch.hpp>

#include "base/result.hpp"
#include "judge/description.hpp"
#include "judge/judge.hpp"
#include "judge/subjects.hpp"
#include "support/program.hpp"

namespace gpu_doctor::test {

TEST_CASE("the matrix is consistent", "[judge]") {
  const auto matrix = Matrix::built_in();
  for (const auto& release : matrix.releases) {
    CAPTURE(release.release.text());
    CHECK(matrix.host_range("gcc", release.release) != nullptr);
    CHECK(matrix.branch(release.driver_floor(false).value_or(Version{0})) != nullptr);
    CHECK(matrix.release(release.nvcc.value_or(release.release))->nvcc == release.nvcc);
    for (const auto& it : matrix.architectures) {
      CAPTURE(it.capability.text());
      CHECK(has(release.targets, it.capability) == (release.release.at_least(it.first_cuda) &&
                                                    release.release.at_most(it.last_cuda.value_or(release.release))));
    }
  }
  for (const auto& gpu : matrix.gpus) {
    CHECK(matrix.architecture(gpu.capability) != nullptr);
  }
}

TEST_CASE("every rule has a described cause, and names only causes and packages that exist", "[judge]") {
  const auto known = Knowledge::built_in();
  CHECK_NOTHROW(known.book.check_acyclic(Place("rules")));
  for (const auto& rule : known.book.rules) {
    CAPTURE(rule.name);
    CHECK(known.book.cause(rule.id) != nullptr);
    for (const auto& id : rule.caused_by) {
      CHECK((id.ends_with('*') || known.book.cause(id) != nullptr));
    }
    for (const auto& fix : rule.fixes) {
      CHECK((fix.install.empty() ||
             find_first(known.matrix.packages, [&](const Package& it) { return it.what == fix.install; }) != nullptr));
    }
  }
}

TEST_CASE("no failing rule passes or fires on facts that are all unknown", "[judge]") {
  const auto known = Knowledge::built_in();
  for (const auto& rule : known.book.rules) {
    Subject subject;
    const auto paths = rule.fires.paths();
    for (const auto& path : paths) {
      subject.set(path, Fact<bool>(Unknown{"no answer"}));
    }
    CAPTURE(rule.name);
    CHECK(rule.fires.evaluate(subject).truth == Truth::unknown);
  }
}

TEST_CASE("a faulty rule file is refused with the place and what was expected", "[judge]") {
  const auto rule = [](std::string_view rest) {
    return cat(R"({"rules": [{"name": "a", "id": "my.rule", "message": "m", )", rest, "}]}");
  };
  const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
      {rule(R"("when": "toolkit.verison")"),
       R"(mine.json: rules[0].when: a machine has no fact "toolkit.verison"; the nearest are toolkit.version)"},
      {rule(R"("when": {"fact": "glibc", "at_least": 2.30})"), "rules[0].when.at_least: expected a version in quotes"},
      {rule(R"("when": {"fact": "os", "above": "linux"})"), "does not apply to os, which is text"},
      {rule(R"("when": {"fact": "glibc", "equals": {"fact": "os"}})"), "os is not a version"},
      {rule(R"("when": {"fact": "os", "is": "linux"})"), "unknown operator"},
      {rule(R"("when": "wsl", "severity": "fatal")"), "rules[0].severity: expected one of fail"},
      {rule(R"("when": "wsl", "for_each": "disk")"), "rules[0].for_each: expected one of machine"},
      {rule(R"("when": "wsl", "evidence": ["{nope}"])"), "rules[0].evidence[0]: a machine has no fact"},
      {rule(R"("when": "wsl", "fixes": ["pray"])"), "rules[0].fixes[0]: expected one of select-host-compiler"},
      {rule(R"("wen": "wsl")"), "rules[0].wen: unknown key"},
      {R"({"rules": [{"name": "a", "id": "host.too-new", "message": "m", "when": "wsl", "caused_by": ["host.known-bug"]}]})",
       "runs in a circle"},
      {R"({"releases": [{"release": "14.0"}]})", R"(releases[0]: the key "targets" is missing)"},
      {R"({"relases": []})", "relases: unknown key"},
      {R"({"format": 2})", "format: expected 1"},
      {"[]", "expected an object"},
  }));
  static const auto k_built_in = Knowledge::built_in();
  auto known = k_built_in;
  const auto json = parse_json(text, "mine.json");
  CHECK_THROWS_WITH(known.add(json, "mine.json"), Catch::Contains(message));
}

}  // namespace gpu_doctor::test
