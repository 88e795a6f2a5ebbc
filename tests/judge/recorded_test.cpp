// Snapshots of a real H100, healthy and under real faults. They also stand for what users have stored.
#include <catch2/catch.hpp>
#include <random>

#include "cli/input.hpp"
#include "judge/description.hpp"
#include "judge/judge.hpp"
#include "report/render.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace gpu_doctor::test {
namespace {

const std::vector<std::pair<std::string, std::string>> k_recorded = {
    {"healthy", ""},
    {"hidden", "fail device.hidden"},
    {"repeated-index", "fail device.hidden"},
    {"partly-hidden", "warn device.hidden"},
    {"stub", "fail driver.stub-loaded"},
    {"compat", "fail driver.compat-misused"},
    {"address-limit", "fail system.address-limit"},
    {"jit-forced", "warn environment.jit-forced"},
    {"jit-disabled", "warn environment.jit-disabled"},
    {"wrong-target", "fail arch.no-kernel-image"},
};

std::string recorded_path(std::string_view name) {
  return source_path(cat("tests/fixtures/h100/", name, ".json"));
}

Report judge_recorded(const Snapshot& snapshot) {
  static const auto k_known = Knowledge::built_in();
  return judge(k_known, replay_case(k_known.matrix, snapshot, {}), {}, WithFixes::no);
}

}  // namespace

TEST_CASE("each recorded machine gives its finding, and survives a round trip", "[judge]") {
  for (const auto& [name, expected] : k_recorded) {
    CAPTURE(name);
    const auto snapshot = read_snapshot(recorded_path(name));
    CHECK(join(problems(report_to_json(judge_recorded(snapshot))), ", ") == expected);
    const auto json = snapshot_to_json(snapshot);
    CHECK(snapshot_to_json(snapshot_from_json(parse_json(dump_json(json), name), name)) == json);
    // Nothing that the file holds is lost on the way in.
    const auto stored = parse_json(read_input(recorded_path(name), k_snapshot_limit), name);
    for (const auto& change : Json::diff(stored, json)) {
      CHECK((change["op"] == "add" || change["path"] == "/tool_version"));
    }
  }
}

TEST_CASE("losing facts never turns a failure into an unqualified pass", "[judge]") {
  std::mt19937 random(7);
  for (const auto& [name, expected] : k_recorded) {
    const auto whole = snapshot_to_json(read_snapshot(recorded_path(name)));
    for (int round = 0; round < 40 && expected.starts_with("fail"); ++round) {
      auto json = whole;
      Strings lost;
      for (const auto* part : {"system", "hardware", "cuda", "nvml", "toolchain"}) {
        if (random() % 2 == 0 && !json[part].empty()) {
          lost.push_back(
              std::next(json[part].begin(), static_cast<std::ptrdiff_t>(random() % json[part].size())).key());
          json[part].erase(lost.back());
        }
      }
      CAPTURE(name, lost);
      const auto found = judge_recorded(snapshot_from_json(json, name));
      CHECK((found.verdict() != Status::pass || !found.not_judged.empty()));
    }
  }
}

}  // namespace gpu_doctor::test
