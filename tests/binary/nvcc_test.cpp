#include <catch2/catch.hpp>

#include "binary/scan.hpp"
#include "platform/process.hpp"
#include "support/scratch.hpp"

namespace gpu_doctor {
namespace {

std::string targets_in(const std::string& path) {
  const auto scan = scan_file(path);
  REQUIRE(scan);
  auto targets = machine_code_targets(scan->code.code);
  extend(targets, ptx_targets(scan->code.code));
  return join(targets, " ");
}

}  // namespace

TEST_CASE("what a real nvcc builds is listed as it was asked for", "[binary][nvcc]") {
  const auto version = Version::find(after(run_process({{"nvcc", "--version"}, deadline_in(60)}).output, "release"));
  if (test::skipped(!version || !version->at_least({12, 9}), "there is no nvcc 12.9 or later on PATH")) {
    return;
  }
  const test::Scratch scratch;
  const auto source = scratch.file("kernel.cu", "__global__ void kernel(int* out) { *out = 1; }\n");
  const auto build = [&](const Strings& options) {
    Strings argv = {"nvcc", source, "-o", scratch.path("built")};
    extend(argv, options);
    const auto result = run_process({argv, deadline_in(120)});
    INFO(result.output);
    REQUIRE(result.succeeded());
    return targets_in(scratch.path("built"));
  };
  CHECK(build({"-c", "-gencode=arch=compute_90a,code=[sm_90a,compute_90a]",
               "-gencode=arch=compute_100f,code=sm_100f"}) == "sm_90a sm_100f compute_90a");
  CHECK(build({"-fatbin", "-arch=compute_75"}) == "compute_75");
  CHECK(build({"-cubin", "-arch=sm_90a"}) == "sm_90a");
  CHECK(build({"-cubin", "-arch=sm_120"}) == "sm_120");
  CHECK(build({"-ptx", "-arch=compute_86"}) == "compute_86");
}

}  // namespace gpu_doctor
