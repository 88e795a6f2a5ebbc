#include "frameworks/recommend.hpp"

#include <random>

#include "frameworks/cases.hpp"

namespace gpu_doctor {
namespace {

using namespace test;
using Catch::Contains;
using Catch::StartsWith;

Advice advise(const Setup& setup, const Strings& packages, const RecommendOptions& options = {}) {
  return recommend(framework_knowledge(), setup.with(packages), options);
}

/// The packages to install, or the outcome with the smallest change.
std::string answer(const Setup& setup, const Strings& packages) {
  const auto advice = advise(setup, packages);
  if (advice.recommendation) {
    return join(advice.recommendation->packages, " ");
  }
  const auto& fixes = advice.report.findings.front().fixes;
  return cat(outcome(advice.report), ": ", fixes.empty() ? "" : fixes.front().summary);
}

}  // namespace

TEST_CASE("torch is chosen from all the GPUs and the driver together", "[frameworks]") {
  CHECK(answer({{"GTX 1080 Ti"}, "580"}, {"torch"}) == "torch==2.14.1+cu126");
  CHECK(answer({{"V100"}, "535"}, {"torch"}) == "torch==2.14.1+cu126");
  CHECK(answer({{"RTX 5090"}, "570"}, {"torch"}) == "torch==2.11.0+cu128");
  CHECK(answer({{"RTX 4090", "GTX 1080"}, "580"}, {"torch"}) == "torch==2.14.1+cu126");
  CHECK(answer({{"RTX 5090", "V100"}, "580"}, {"torch"}) == "torch==2.10.0");
  CHECK(answer({{"H100"}, "580"}, {"torch<2.15"}) == "torch==2.14.1");
  CHECK(answer({.gpus = {"A100"}, .driver = "535", .glibc = "2.17"}, {"torch"}) == "torch==2.6.0");
}

TEST_CASE("a K80 gets the last torch with code for it, and a warning about cuDNN", "[frameworks]") {
  const auto advice = advise({{"K80"}, "470"}, {"torch"});
  REQUIRE(advice.recommendation);
  CHECK(advice.recommendation->packages == Strings{"torch==2.7.1+cu118"});
  CHECK(advice.report.verdict() == Status::warn);
  CHECK_THAT(advice.report.findings.front().message, Contains("cuDNN"));
}

TEST_CASE("a recommendation has its command, its reason, and what was rejected", "[frameworks]") {
  const auto found = *advise({{"GTX 1080 Ti"}, "580"}, {"torch", "torchvision"}).recommendation;
  CHECK(found.version == "2.14.1");
  CHECK(found.variant == "cu126");
  CHECK(found.argv ==
        Strings{"pip", "install", "torch==2.14.1+cu126", "torchvision==0.29.1+cu126", "--index-url", found.index_url});
  CHECK_THAT(found.reason, Contains("GTX 1080 Ti"));
  CHECK(found.rejected.back().variant == "cu132");
  CHECK(found.rejected.back().id == "framework.no-kernel-image");
  CHECK_THAT(advise({{"A100"}, "535"}, {"torch"}, {Installer::uv}).recommendation->command,
             StartsWith("uv pip install torch"));
}

TEST_CASE("when nothing fits, the smallest change is named", "[frameworks]") {
  CHECK(answer({{"sm_20"}, "390"}, {"torch"}) == "fail framework.unavailable: Accept a CPU build, with --allow-cpu");
  CHECK_THAT(answer({{"RTX 5090", "GTX 1080"}, "580"}, {"torch"}), Contains("Leave out the") && Contains("1080"));
  CHECK_THAT(answer({{"RTX 5090"}, "580", "3.8"}, {"torch"}), Contains("Use Python 3.9; then torch 2.8.0+cu128 works"));
  CHECK_THAT(answer({{"A100"}, "470"}, {"jax>=0.5"}), Contains("Leave out the version"));
  CHECK_THAT(answer({{"A100"}, "470"}, {"vllm"}), Contains("Install an R") && Contains("driver"));
  CHECK_THAT(answer({.gpus = {"A100"}, .driver = "581", .os = "windows"}, {"jax"}), Contains("Use WSL2"));
  CHECK_THAT(answer({{"GTX 1080"}, "595"}, {"torch"}), StartsWith("fail driver.gpu-dropped"));
  CHECK_THAT(answer({{"A100"}, "580"}, {"torch==9"}), StartsWith("unknown"));
}

TEST_CASE("a CPU build comes only when it is allowed, and with a warning", "[frameworks]") {
  const auto advice = advise({{"sm_20"}, "390"}, {"torch"}, {.allow_cpu = true});
  CHECK(outcome(advice.report) == "warn framework.cpu-only");
  CHECK(advice.recommendation->variant == "cpu");
  CHECK(advice.recommendation->argv.back().ends_with("/cpu"));
  CHECK(advise({{"A100"}, "580"}, {"torch"}, {.allow_cpu = true}).recommendation->variant != "cpu");
  CHECK_FALSE(advise({{"sm_20"}, "390"}, {"cupy"}, {.allow_cpu = true}).recommendation);
}

TEST_CASE("each framework has a machine that gets a build, and one that does not", "[frameworks]") {
  const Setup good = {{"A100"}, "550", "3.12"};
  const std::vector<std::tuple<std::string, std::string, Setup>> cases = {
      {"torch", "torch==2.14.1+cu126", {{"GT 710"}, "470"}},
      {"jax", "jax[cuda12]==", {{"K80"}, "470"}},
      {"tensorflow", "tensorflow[and-cuda]==", {.gpus = {"A100"}, .cpu = "aarch64"}},
      {"cupy", "cupy-cuda12x[ctk]==", {{"sm_21"}, "390"}},
      {"pycuda", "pycuda==", {{"A100"}, "550", "3.6"}},
      {"numba", "numba==0.68.1 numba-cuda[cu12]", {{"K80"}, "470"}},
      {"onnxruntime-gpu", "onnxruntime-gpu[cuda,cudnn]==1.26.0", {{"K80"}, "470"}},
      {"triton", "triton==", {{"GTX 1080"}, "580"}},
      {"vllm", "vllm==0.19.1", {{"GTX 1080"}, "580"}}};
  for (const auto& [name, start, bad] : cases) {
    CHECK_THAT(answer(good, {name}), StartsWith(start));
    CHECK_THAT(answer(bad, {name}), StartsWith("fail framework.unavailable"));
  }
  CHECK(cases.size() == all_frameworks().size());
}

TEST_CASE("several packages get builds that can share an environment", "[frameworks]") {
  CHECK(answer({{"H100"}, "580"}, {"torch", "vllm==0.34"}) == "torch==2.14.0 vllm==0.34.0");
  CHECK(answer({{"H100"}, "580"}, {"triton", "torch==2.11"}) == "triton==3.6.0 torch==2.11.0");
  CHECK_THAT(answer({{"H100"}, "580"}, {"torch==2.8", "jax"}), Contains("jax[cuda12]"));
  CHECK_THAT(answer({{"H100"}, "580"}, {"torch", "jax", "cupy"}), Contains("jax[cuda13]") && Contains("cupy-cuda13x"));
  CHECK(answer({.gpus = {"RTX 4090"}, .driver = "581", .os = "windows"}, {"torch", "torchaudio"}) ==
        "torch==2.14.1+cu130 torchaudio==2.11.0+cu130");
  CHECK_THAT(answer({{"H100"}, "580"}, {"torch==2.15", "jax[cuda12]"}), StartsWith("fail"));
  CHECK(answer({{"H100"}, "580"}, {"torch<2.17", "cupy==14.2"}) == "torch==2.15.0 cupy-cuda13x[ctk]==14.2.0");
  CHECK_THAT(answer({{"H100"}, "580"}, {"torch", "tensorflow"}), Contains("+cu126 tensorflow[and-cuda]"));
  const auto mixed = advise({{"V100"}, "535"}, {"torch", "jax"}, {Installer::uv}).recommendation->command;
  CHECK_THAT(mixed,
             Contains("--extra-index-url") && Contains("--index-strategy") && Contains("'nvidia-cudnn-cu12<9.11'"));
}

TEST_CASE("whatever is recommended passes query, and no newer release does", "[frameworks]") {
  std::mt19937 random(20261225);  // NOLINT(cert-msc51-cpp)
  const auto any = [&](const Strings& list) { return list[random() % list.size()]; };
  const Strings gpus = {"sm_37", "sm_52", "sm_61", "sm_70",  "sm_75", "sm_80",
                        "sm_86", "sm_89", "sm_90", "sm_100", "sm_120"};
  int recommended = 0;
  for (int round = 0; round < 60; ++round) {
    Setup setup{{any(gpus)},
                any({"470", "535", "550", "570", "580", "580", ""}),
                any({"3.9", "3.10", "3.12", "3.14", ""}),
                any({"linux", "linux", "windows", "wsl"}),
                any({"x86_64", "x86_64", "x86_64", "aarch64"}),
                any({"2.17", "2.31", "2.39", ""})};
    extend(setup.gpus, round % 4 == 0 ? Strings{any(gpus)} : Strings());
    const auto name = round % 3 == 0 ? "torch" : any(framework_names());
    const auto found = advise(setup, {name}).recommendation;
    if (!found) {
      continue;
    }
    ++recommended;
    INFO(name << " on " << join(setup.gpus, ",") << " " << setup.driver << " " << setup.python << " " << setup.os << " "
              << setup.cpu << " " << setup.glibc);
    const auto verdict = [&](const std::string& spec) {
      return judge(framework_knowledge(), setup.with({spec}), {}, WithFixes::no).verdict();
    };
    CHECK(verdict(cat(name, "==", found->version, "+", found->variant)) <= Status::warn);
    std::vector<const FrameworkBuild*> tried;
    for (const auto& offer : offers_for(*find_framework(name), Platform::of(setup.with({}).snapshot.system, {}).name)) {
      if (offer.version > *Version::parse(found->version) && !has(tried, offer.build)) {
        tried.push_back(offer.build);
        INFO(offer.spec());
        CHECK(verdict(offer.spec()) != Status::pass);
      }
    }
  }
  CHECK(recommended > 20);
}

}  // namespace gpu_doctor
