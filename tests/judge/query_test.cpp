// Described machines, judged in this process.
#include <catch2/catch.hpp>
#include <random>

#include "cli/options.hpp"
#include "judge/judge.hpp"
#include "report/render.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"
#include "support/scratch.hpp"

namespace gpu_doctor::test {
namespace {

const Knowledge& knowledge() {
  static const auto k_knowledge = Knowledge::built_in();
  return k_knowledge;
}

Json query(Strings arguments, WithFixes fixes = WithFixes::no) {
  arguments.insert(arguments.begin(), "query");
  const auto options = parse_options(arguments);
  return report_to_json(judge(knowledge(), describe_case(knowledge().matrix, options.description, options.request),
                              options.ignored, fixes));
}

std::vector<Strings> fixture_rows(std::string_view name) {
  const auto text = read_file(source_path(cat("tests/fixtures/", name))).value_or("");
  std::vector<Strings> rows;
  for (const auto line : lines(text)) {
    rows.insert(rows.end(), line.starts_with('#') ? 0 : 1, words(line));
  }
  REQUIRE_FALSE(rows.empty());
  return rows;
}

}  // namespace

TEST_CASE("query agrees with every recorded real compile, in verdict and cause", "[judge]") {
  for (const auto& row : fixture_rows("real_compiles.txt")) {
    const auto found = query({row.begin() + 2, row.end()});
    INFO(join(row, " "));
    CHECK(found["verdict"] == (row[0] == "ok" ? "pass" : row[0]));
    if (row[0] == "fail") {
      CHECK(problems(found).at(0) == cat("fail ", row[1]));
    }
  }
}

TEST_CASE("query gives the verdict and cause of public reports", "[judge]") {
  for (const auto& row : fixture_rows("reported_machines.txt")) {
    const auto found = query({row.begin() + 3, row.end()});
    INFO(join(row, " "));
    CHECK(found["verdict"] == row[0]);
    CHECK(finding(found, row[1])["caused_by"].is_null());
  }
}

TEST_CASE("described machines get their cause, and no other", "[judge]") {
  const auto [arguments, expected] = GENERATE(table<std::string, std::string>({
      {"--cuda 4.0 --host-compiler gcc-4.8 --arch sm_12", "fail host.too-new"},
      {"--cuda 4.0 --host-compiler gcc-4.4 --arch sm_12", ""},
      {"--cuda 8 --host-compiler vs2017 --gpu 'GTX 965M'", "fail host.too-new"},
      {"--cuda 8 --host-compiler vs2015 --gpu 'GTX 965M'", ""},
      {"--cuda 8 --host-compiler gcc-4.9.2 --flags=-G", "fail flags.device-debug"},
      {"--cuda 8 --host-compiler gcc-4.9.2 --flags='-O0 --device-debug'", "fail flags.device-debug"},
      {"--cuda 8 --host-compiler gcc-4.9.2 --flags=-g", ""},
      {"--cuda 8 --host-compiler gcc-4.9.2 --flags='-Xcompiler -G'", ""},
      {"--cuda 8 --host-compiler gcc-5.3 --flags=-G", ""},
      {"--cuda 7.5 --host-compiler clang-3.7 --flags=-G", "fail flags.device-debug, warn host.too-new"},
      {"--gpu 'GTX 965M' --require 'cc>=7.0'", "fail requirement.unmet"},
      {"--cuda 11.2 --host-compiler gcc-10", ""},
      {"--cuda 11.2 --host-compiler gcc-10.3", "fail host.known-bug"},
      {"--cuda 11.4.48 --host-compiler gcc-11.1", "fail host.too-new"},
      {"--cuda 11.4.100 --host-compiler gcc-11.1", ""},
      {"--cuda 12.4 --flags='-ccbin /usr/bin/g++-14'", "fail host.too-new"},
      {"--cuda 12.3 --host-compiler msvc-14.39", ""},
      {"--cuda 12.3 --host-compiler msvc-19.40 --flags=-allow-unsupported-compiler", "warn host.too-new"},
      {"--cuda 12.3 --host-compiler msvc-19.41 --flags=-allow-unsupported-compiler", "fail host.too-new"},
      {"--cuda 12.3 --host-compiler gcc-13 --flags=-allow-unsupported-compiler", "fail host.too-new"},
      {"--cuda 13.2 --host-compiler msvc-19.52", "fail host.too-new"},
      {"--cuda 13.0 --host-compiler v141", "fail host.too-old"},
      {"--cuda 13.0 --host-compiler icc-2021", "fail host.too-new"},
      {"--cuda 12.4 --cpu aarch64 --glibc 2.39", "fail host.glibc-conflict"},
      {"--cuda 13.1 --glibc 2.42", "fail host.glibc-conflict"},
      {"--cuda 13.2 --glibc 2.42", ""},
      {"--cuda 12.4 --std gnu++17", "fail flags.std-unsupported"},
      {"--cuda 13.0 --arch 10.1", "fail arch.removed"},
      {"--cuda 11.8 --arch 9.0a", "fail arch.too-new"},
      {"--cuda 12.9 --flags='-gencode arch=compute_100f,code=[sm_100f,compute_100f]'", ""},
      {"--cuda 12.4 --gpu H100 --arch 86-real", "fail arch.no-kernel-image"},
      {"--cuda 12.4 --gpu 'RTX 4090' --arch 86-real", ""},
      {"--cuda 12.4 --gpu H100 --arch 86-real --for build", ""},
      {"--cuda 12.4 --driver 535 --gpu H100", ""},
      {"--cuda 12.4 --driver 535 --gpu H100 --arch 8.0+PTX", "fail driver.ptx-too-new"},
      {"--cuda 12.6 --driver 555 --gpu H100 --arch compute_80", ""},
      {"--cuda 13.0 --driver 575.57.08", "fail driver.too-old"},
      {"--cuda 11.1 --driver 450.51.06", "fail driver.too-old"},
      {"--cuda 12.4 --driver 527.41 --os windows", "fail driver.too-old"},
      {"--gpu 'GTX 1080' --driver 581.15 --os windows", ""},
      {"--gpu 'GTX 1080' --driver 590", "fail driver.gpu-dropped"},
      {"--gpu 'RTX 5090' --driver 550", "fail driver.too-old"},
      {"--gpu H100 --gpu K80 --driver 580", "warn driver.gpu-dropped"},
      {"--gpu 'GT 730' --driver 470", "unknown driver.gpu-dropped"},
      {"--gpu 'GT 730' --driver 580", "fail driver.gpu-dropped"},
      {"--gpu 'GT 730' --driver 390", ""},
      {"--cuda 14.0 --host-compiler gcc-15", "unknown check.undecided"},
      {"--gpu H100 --driver 700", "unknown check.undecided"},
      {"--cuda 12.4 --host-compiler gcc-14 --ignore host.too-new", ""},
      {"--gpu 'A100 80GB' --gpu T4 --require 'gpus>=2' --require 'cc>=8'", "fail requirement.unmet"},
      {"--gpu 'A100 80GB' --gpu A10 --require 'gpus>=2' --require 'cc>=8'", ""},
      {"--cuda 12.4 --driver 550 --require 'toolkit>12.4'", "fail requirement.unmet"},
      {"--cuda 12.4 --driver 550 --require 'toolkit==12.4' --require 'driver-cuda>=12.4' --require 'driver<551'", ""},
  }));
  CAPTURE(arguments);
  CHECK(join(problems(query(words(arguments))), ", ") == expected);
}

TEST_CASE("a bug that needs a fact that was not given is listed as not judged", "[judge]") {
  const auto found = query(words("--cuda 12.4 --host-compiler clang-17"));
  CHECK(found["verdict"] == "pass");
  CHECK(has(found["not_judged"], "host.known-bug"));
}

TEST_CASE("a version beyond the data is unknown, with the data's date", "[judge]") {
  CHECK_THAT(finding(query(words("--cuda 14.0 --host-compiler gcc-15")), "check.undecided")["message"],
             Catch::Contains(knowledge().matrix.date));
}

TEST_CASE("no fix costs the user a GPU", "[judge]") {
  const auto fixes = [](std::string_view arguments) {
    return dump_json(query(words(arguments), WithFixes::yes)["findings"][0]["fixes"]);
  };
  // Only CUDA 13 accepts gcc 15, and it has dropped Pascal.
  CHECK_THAT(fixes("--cuda 12.9 --host-compiler gcc-15 --gpu 'GTX 1080' --driver 580"),
             Catch::Contains("g++ 14") && !Catch::Contains("CUDA 13"));
  CHECK_THAT(fixes("--cuda 12.4 --driver 470 --gpu K80 --arch sm_50"), !Catch::Contains("driver"));
  CHECK_THAT(fixes("--cuda 13.0 --gpu V100 --driver 580"), Catch::Contains("CUDA 12.9") && !Catch::Contains("sm_75"));
  CHECK_THAT(fixes("--cuda 13.0 --gpu A100 --driver 535"), Catch::Contains("cuda-compat-13-0"));
  CHECK_THAT(fixes("--cuda 13.0 --gpu 'RTX 3090' --driver 535 --os wsl"),
             !Catch::Contains("cuda-compat") && Catch::Contains("in Windows"));
}

TEST_CASE("a fix that the rules vouch for clears its finding when the user follows it", "[judge]") {
  std::mt19937 random(20261225);
  const auto pick = [&](const Strings& choices) { return choices[random() % choices.size()]; };
  int followed = 0;
  for (int round = 0; round < 60; ++round) {
    std::map<std::string, std::string> machine = {{"--cuda", pick({"10.2", "11.5", "11.8", "12.1", "12.6", "13.0"})},
                                                  {"--host-compiler", pick({"gcc-8", "gcc-11", "gcc-13", "gcc-15"})},
                                                  {"--gpu", pick({"K80", "V100", "T4", "H100", "RTX 5090"})},
                                                  {"--driver", pick({"470", "535", "580", "595"})}};
    const auto ask = [&](WithFixes fixes) {
      Strings arguments;
      for (const auto& [option, value] : machine) {
        extend(arguments, {option, value});
      }
      return query(arguments, fixes);
    };
    const auto original = machine;
    const auto found = ask(WithFixes::yes);
    for (const auto& cause : found["findings"]) {
      for (const auto& fix : cause["fixes"]) {
        const auto summary = fix["summary"].get<std::string>();
        for (const auto& [start, option, prefix] : {std::tuple("Install CUDA ", "--cuda", ""),
                                                    {"Install g++ ", "--host-compiler", "gcc-"},
                                                    {"Install an R", "--driver", ""}}) {
          if (summary.starts_with(start) && fix["verified"] == "rules") {
            machine = original;
            machine[option] = cat(prefix, split(after(summary, start), ", ").at(0));
            CAPTURE(original, summary);
            CHECK_FALSE(has(problems(ask(WithFixes::no)), cat("fail ", cause["id"].get<std::string>())));
            ++followed;
          }
        }
      }
    }
  }
  CHECK(followed > 50);
}

}  // namespace gpu_doctor::test
