#include "frameworks/spec.hpp"

#include <catch2/catch.hpp>
#include <set>

#include "base/result.hpp"
#include "frameworks/offer.hpp"

namespace gpu_doctor {

TEST_CASE("a framework is read with its version and variant", "[frameworks]") {
  const auto pinned = Spec::parse("Torch == 2.8.0+CU128");
  CHECK(pinned.framework->name == "torch");
  CHECK(pinned.variant == "cu128");
  CHECK(pinned.bounds.admits({2, 8, 0}));
  CHECK_FALSE(pinned.bounds.admits({2, 8, 1}));
  CHECK(Spec::parse("torch+cu117").variant == "cu117");
  CHECK(Spec::parse("jax[cuda12_pip]").variant == "cuda12");
  CHECK(Spec::parse("jax[cuda13-local]").variant == "cuda13-local");
  CHECK(Spec::parse("cupy_cuda12x[ctk]").package == "cupy-cuda12x[ctk]");
  CHECK(Spec::parse("torchvision==0.23").companion == "torchvision");
  CHECK(Spec::parse("onnxruntime").framework->name == "onnxruntime-gpu");
}

TEST_CASE("what is not a framework or a version is refused", "[frameworks]") {
  for (const auto* bad : {"", "pandas", "torch==", "torch==two", "torch 2.8", "torch+", "torch==2.8+", "torch+cu$(id)",
                          "torch; rm -rf x", "jax[cuda12", "numba-cuda==0.30"}) {
    INFO(bad);
    CHECK_THROWS_AS(Spec::parse(bad), UsageError);
  }
}

TEST_CASE("bounds mean what they do to pip, and a partial version matches its updates", "[frameworks]") {
  const auto admits = [](std::string_view bounds, const Version& version) {
    return Bounds::parse(bounds)->admits(version);
  };
  CHECK(admits(">=2.6,<2.15", {2, 14, 1}));
  CHECK_FALSE(admits(">=2.6,<2.15", {2, 15, 0}));
  CHECK_FALSE(admits("<=2.14", {2, 14, 1}));
  CHECK(admits("==2.14", {2, 14, 1}));
  CHECK(admits("==2.14.*", {2, 14, 1}));
  CHECK_FALSE(admits("!=2.14.1", {2, 14, 1}));
  CHECK(admits("~=3.9.0", {3, 9, 4}));
  CHECK_FALSE(admits("~=3.9.0", {3, 10, 0}));
  CHECK_FALSE(admits("==0.12.0", {0, 12, 0, 1}));
  CHECK(PackageVersion::parse("2.6.0.dev20241112+cu121")->is_pre_release);
  CHECK(PackageVersion::parse("3.2.0.post11")->release == Version{3, 2, 0});
}

TEST_CASE("the tables name each build once, with its sources", "[frameworks]") {
  for (const auto& framework : all_frameworks()) {
    for (const auto* platform : {"linux-x86_64", "linux-aarch64", "windows-x86_64"}) {
      std::set<std::string> names;
      std::set<Version> defaults;
      for (const auto& offer : offers_for(framework, platform)) {
        const auto& build = *offer.build;
        const bool is_sound = names.insert(offer.spec()).second &&
                              (!build.is_default || defaults.insert(offer.version).second) && !build.sources.empty() &&
                              build.python.size() == 2 && (build.code.empty() || build.cuda) &&
                              (framework.name != "torch" || companions_of(offer.version) != nullptr);
        if (!is_sound) {
          FAIL(offer.spec() << " for " << platform);
        }
      }
    }
    CHECK_FALSE(offers_for(framework, "linux-x86_64").empty());
  }
}

}  // namespace gpu_doctor
