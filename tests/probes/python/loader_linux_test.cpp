#include "probes/python/loader.hpp"

#include <catch2/catch.hpp>

#include "platform/process.hpp"
#include "support/scratch.hpp"

namespace gpu_doctor {

TEST_CASE("the model picks the libraries that the real loader picks", "[python]") {
  if (test::skipped(!find_program("cc") || !find_program("ldd"), "cc or ldd is missing")) {
    return;
  }
  const test::Scratch scratch;
  const auto link = [&](const std::string& folder, const std::string& name, const Strings& more) {
    Strings argv = {"cc",
                    "-shared",
                    "-nostdlib",
                    scratch.file("empty.s"),
                    "-Wl,--no-as-needed,-soname," + name,
                    "-o",
                    cat(scratch.folder(folder), "/", name)};
    extend(argv, more);
    REQUIRE(run_process({argv, deadline_in(60)}).succeeded());
    return cat(scratch.path(folder), "/", name);
  };
  const auto dependency = link("wheel", "libnvJitLink.so.12", {});
  link("system", "libnvJitLink.so.12", {});
  link("system", "libcusparse.so.12", {dependency});
  const auto tag = [](std::string_view kind, std::string_view path) {
    return kind.empty() ? "-O0" : cat("-Wl,--", kind == "rpath" ? "disable" : "enable", "-new-dtags,-rpath,", path);
  };
  for (const auto* top_kind : {"rpath", "runpath"}) {
    for (const auto* middle_kind : {"rpath", "runpath", ""}) {
      const auto middle = link("wheel", "libcusparse.so.12", {dependency, tag(middle_kind, "$ORIGIN")});
      const auto top = link("torch", "libtorch_cuda.so", {middle, tag(top_kind, "$ORIGIN/../wheel")});
      const auto real =
          run_process({{"ldd", top}, deadline_in(60), {{"LD_LIBRARY_PATH", scratch.path("system")}}}).output;
      LoaderModel model("", {scratch.path("system")});
      model.load(top);
      REQUIRE(model.requests().size() == 2);
      for (const auto& request : model.requests()) {
        INFO(top_kind << " over " << middle_kind << "\n" << real);
        CHECK(real_path(request.found->path) ==
              real_path(std::string(before(after(real, request.name + " => "), " ("))));
      }
    }
  }
}

}  // namespace gpu_doctor
