#include "frameworks/cases.hpp"

namespace gpu_doctor {

using namespace test;
using Catch::Contains;

TEST_CASE("a build without code for the GPU fails, and the fix names one that has it", "[frameworks]") {
  const auto pascal = Setup{{"GTX 1060"}, "580"}.query({"torch==2.14.0+cu130"});
  CHECK(outcome(pascal) == "fail framework.no-kernel-image");
  CHECK_THAT(first_fix(pascal), Contains("pip install torch==2.14.0+cu126 --index-url"));
  CHECK(pascal.findings.front().fixes.front().verified == Verified::rules);

  const auto blackwell = Setup{{"RTX 5070 Ti"}}.query({"torch+cu121"});
  CHECK(outcome(blackwell) == "fail framework.no-kernel-image");
  CHECK_THAT(blackwell.findings.front().message, Contains("torch 2.5.1+cu121"));
}

TEST_CASE("an RTX 4090 runs sm_86 code without an alarm", "[frameworks]") {
  for (const auto* spec : {"torch", "torch==2.8.0+cu126", "torch+cu117"}) {
    const auto report = Setup{{"RTX 4090"}, "580"}.query({spec});
    CHECK(outcome(report) == "pass");
    CHECK(finding(report, "ok.arch-compatible") != nullptr);
  }
  CHECK(finding(Setup{{"H100"}, "580"}.query({"torch"}), "ok.arch-compatible") == nullptr);
}

TEST_CASE("a driver serves every release of its CUDA major, and no later major", "[frameworks]") {
  CHECK(outcome(Setup{{"A100"}, "535"}.query({"torch==2.8.0+cu129"})) == "pass");
  const auto report = Setup{{"A100"}, "570"}.query({"torch"});
  CHECK(outcome(report) == "fail driver.too-old");
  CHECK_THAT(first_fix(report), Contains("+cu126"));
  CHECK(outcome(Setup{{"RTX 2080"}, "430.50"}.query({"torch==1.12.1+cu102"})) == "fail driver.too-old");
}

TEST_CASE("plain pip install depends on the system and on Python", "[frameworks]") {
  const auto windows = Setup{.gpus = {"RTX 3060"}, .driver = "581", .os = "windows"}.query({"torch"});
  CHECK(outcome(windows) == "fail framework.cpu-only");
  CHECK_THAT(first_fix(windows), Contains("+cu132"));
  CHECK_THAT((Setup{{"A100"}, "535", "3.9"}.query({"torch"}).checks.back().summary), Contains("torch 2.8.0+cu128"));
  CHECK(outcome(Setup{.gpus = {"A100"}, .cpu = "aarch64"}.query({"torch==2.10.0"})) == "fail framework.cpu-only");
  CHECK(outcome(Setup{{"A100"}}.query({"torch+cpu"})) == "fail framework.cpu-only");

  const auto jax = Setup{{"A100"}, "550"}.query({"jax"});
  CHECK(outcome(jax) == "warn framework.cpu-only");
  CHECK_THAT(first_fix(jax), Contains("'jax[cuda12]=="));
}

TEST_CASE("a build that does not exist fails, and one past the tables is unknown", "[frameworks]") {
  const auto old_python = Setup{{"A100"}, "580", "3.9"}.query({"torch==2.14.1"});
  CHECK(outcome(old_python) == "fail framework.unavailable");
  CHECK_THAT(old_python.findings.front().fixes.front().summary, Contains("Use Python 3.10"));
  CHECK(outcome(Setup{.gpus = {"A100"}, .glibc = "2.17"}.query({"torch>=2.8"})) == "fail framework.unavailable");
  CHECK(outcome(Setup{{"A100"}}.query({"torch==2.8.0+cu118"})) == "fail framework.unavailable");
  CHECK(outcome(Setup{.os = "windows"}.query({"vllm"})) == "fail framework.unavailable");
  for (const auto* spec :
       {"torch==9.0", "torch==1.3", "torch+rocm6.4", "torch==2.6.0.dev20241112+cu121", "torch==2.10.0+cu129"}) {
    CHECK(Setup{{"A100"}}.query({spec}).verdict() == Status::unknown);
  }
  CHECK(Setup{{"A100"}, "580", "3.30"}.query({"torch"}).verdict() == Status::unknown);
}

TEST_CASE("TensorFlow needs WSL2 on Windows, and the toolkit that it was built for", "[frameworks]") {
  CHECK(outcome(Setup{.python = "3.11", .os = "windows", .cuda = "12.3"}.query({"tensorflow==2.16"})) ==
        "fail framework.no-windows-gpu");
  CHECK(outcome(Setup{.os = "windows", .cuda = "11.2"}.query({"tensorflow==2.10"})) == "pass");
  CHECK(outcome(Setup{.os = "wsl", .cuda = "12.3"}.query({"tensorflow==2.16"})) == "pass");
  CHECK(outcome(Setup{.cuda = "11.0"}.query({"tensorflow==2.3"})) == "fail library.wrong-major");
  CHECK(outcome(Setup{.cuda = "11.8"}.query({"tensorflow==2.5"})) == "pass");
  CHECK(outcome(Setup{.cuda = "11.8"}.query({"tensorflow[and-cuda]==2.18"})) == "pass");
  CHECK(finding(Setup{.cuda = "11.8"}.query({"torch"}), "ok.bundled-runtime") != nullptr);
  CHECK(outcome(Setup{{"RTX 5090"}, "580"}.query({"tensorflow[and-cuda]"})) == "warn framework.ptx-only");
}

TEST_CASE("a compiler that runs at run time must know the GPU", "[frameworks]") {
  CHECK(outcome(Setup{{"RTX 4090"}, "535"}.query({"torch==1.10.0+cu113"})) == "warn jit.too-old");
  CHECK(outcome(Setup{{"RTX 5090"}, "580"}.query({"triton==3.2"})) == "fail jit.too-old");
  CHECK(outcome(Setup{{"RTX 5090"}, "580"}.query({"triton==3.3"})) == "pass");
  CHECK(outcome(Setup{.gpus = {"RTX 5090"}, .driver = "580", .cuda = "12.4"}.query({"cupy-cuda12x"})) ==
        "fail jit.too-old");
  CHECK(outcome(Setup{{"GTX 1080"}, "580"}.query({"numba+cu13"})) == "fail framework.no-kernel-image");
}

TEST_CASE("the newest cuDNN has dropped Pascal, so the fix holds it back", "[frameworks]") {
  const auto report = Setup{{"GTX 1080"}, "580"}.query({"jax[cuda12]"});
  CHECK(outcome(report) == "warn framework.no-kernel-image");
  CHECK_THAT(first_fix(report), Contains("'nvidia-cudnn-cu12<9.11'"));
}

TEST_CASE("an unverified list of targets only warns, unless its CUDA cannot serve the GPU at all", "[frameworks]") {
  CHECK(outcome(Setup{{"GTX 980"}, "550"}.query({"tensorflow[and-cuda]==2.17"})) == "warn framework.no-kernel-image");
  CHECK(outcome(Setup{.gpus = {"GTX 1080"}, .os = "windows"}.query({"torch==2.15.0+cu132"})) ==
        "fail framework.no-kernel-image");
}

TEST_CASE("vLLM is judged with the torch that it pins", "[frameworks]") {
  CHECK_THAT((Setup{{"H100"}, "580"}.query({"vllm==0.27.1"}).checks.back().summary), Contains("torch 2.13.0+cu130"));
  CHECK(outcome(Setup{{"H100"}, "550"}.query({"vllm"})) == "fail driver.too-old");
}

TEST_CASE("an extension is judged by torch's own rules", "[frameworks]") {
  const auto build = [](std::string cuda, std::string compiler, const std::string& torch) {
    return outcome(Setup{.cuda = std::move(cuda), .compiler = std::move(compiler), .builds = true}.query({torch}));
  };
  CHECK(build("12.2", "", "torch+cu117") == "fail framework.toolkit-mismatch");
  CHECK(build("12.4", "gcc-12", "torch==2.8.0+cu126") == "warn framework.toolkit-mismatch");
  CHECK(build("13.2", "gcc-13", "torch==2.15.0") == "pass");
  // nvcc 12.6 accepts clang 18, and torch does not.
  CHECK(build("12.6", "clang-18", "torch==2.14.1+cu126") == "fail host.too-new");
  CHECK(build("13.0", "gcc-9", "torch==2.14.1") == "fail host.too-old");
  CHECK(outcome(Setup{.cuda = "12.2"}.query({"torch+cu117"})) == "pass");
}

TEST_CASE("PyCUDA needs a working nvcc", "[frameworks]") {
  CHECK(outcome(Setup{.gpus = {"A100"}, .driver = "550", .cuda = "12.1", .compiler = "gcc-13.2"}.query({"pycuda"})) ==
        "fail host.too-new");
  CHECK(outcome(Setup{.gpus = {"A100"}, .driver = "550", .cuda = "12.1", .compiler = "gcc-12"}.query({"pycuda"})) ==
        "pass");
  CHECK(outcome(Setup{.gpus = {"RTX 5090"}, .driver = "580", .cuda = "12.4"}.query({"pycuda"})) == "fail arch.too-new");
}

}  // namespace gpu_doctor
