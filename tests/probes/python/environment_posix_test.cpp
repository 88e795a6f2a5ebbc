#include "probes/python/environment.hpp"

#include "base/shell.hpp"
#include "probes/python/fake_environment.hpp"
#include "probes/python/packages.hpp"

namespace gpu_doctor {
namespace {

using namespace test;
using Catch::Contains;

Fact<PythonLayout> find(const std::string& wanted, VariableChanges changes, double seconds = 30) {
  for (const auto* name : {"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX"}) {
    changes.emplace(name, std::nullopt);
  }
  return find_python(wanted, changes, deadline_in(seconds));
}

/// Gives the environment this machine's Python. False if there is none.
bool use_real_python(FakeEnvironment& env) {
  static const auto k_found = find("", {});
  if (skipped(!k_found || k_found->python.interpreter.empty(), "there is no python3")) {
    return false;
  }
  env.scratch.script("env/bin/python3", cat("exec ", quote(k_found->binary), " -S \"$@\""));
  env.variables["PYTHONPATH"] = env.scratch.path("env/lib/python3.12/site-packages");
  return true;
}

}  // namespace

TEST_CASE("the active environment is the venv, then conda's, then the Python on PATH", "[python]") {
  const Scratch scratch;
  for (const auto* name : {"venv", "conda", "system"}) {
    scratch.script(cat(name, "/bin/python3"),
                   cat("echo noise; echo gpu-doctor:version=3.12.1; echo gpu-doctor:prefix=", scratch.path(name)));
  }
  scratch.file("venv/pyvenv.cfg", "uv = 0.9\n");
  scratch.folder("conda/conda-meta");
  VariableChanges changes = {{"PATH", scratch.path("system/bin")}};
  CHECK(find("", changes)->python.kind == "system");
  CHECK(find("3.12", changes)->python.is_on_path);
  CHECK(find("3.9", changes).is_absent());
  changes["CONDA_PREFIX"] = scratch.path("conda");
  CHECK(find("", changes)->python.kind == "conda");
  changes["VIRTUAL_ENV"] = scratch.path("venv");
  CHECK(find("", changes)->python.kind == "uv");
  CHECK(find(scratch.path("conda/bin/python3"), changes)->python.kind == "conda");
  CHECK(find("", {{"PATH", scratch.folder("empty")}}).is_absent());
  CHECK_THROWS_AS(find(scratch.path("empty"), changes), UsageError);
}

TEST_CASE("an interpreter that fails or hangs leaves the answer unknown", "[python]") {
  const FakeEnvironment env;
  env.scratch.script("env/bin/python3", "echo 'No module named encodings'; exit 1");
  const auto report = env.check({"torch"});
  CHECK(report.verdict() == Status::unknown);
  CHECK_THAT(report.findings.front().message, Contains("No module named encodings"));
  CHECK(outcome(env.check({})) == "pass");
  CHECK(find(env.scratch.script("slow", "sleep 60"), {}, 0.1).is_unknown());
}

TEST_CASE("values are read from Python source as releases write them", "[python]") {
  CHECK(python_value("__all__ = ['cuda', 'hip']\ncuda: Optional[str] = '12.9'\n", "cuda") == "12.9");
  CHECK(python_value("cuda_version = '1'\ncuda = None\r\n", "cuda") == "None");
  CHECK(python_value("info = {'cuda_version': '64_101', 'is_cuda_build': True}", "is_cuda_build") == "True");
  CHECK(python_value(R"({"cuda": "13.x", "packaging": "pip"})", "cuda") == "13.x");
  CHECK_FALSE(python_value("cuda\n", "cuda"));
}

TEST_CASE("nothing is imported without --deep, and with it a real operation decides", "[python]") {
  FakeEnvironment env;
  if (!use_real_python(env)) {
    return;
  }
  env.package("cupy-cuda12x", "14.2.0");
  env.cuda_wheels();
  const auto module_giving = [&](std::string_view result) {
    env.file("cupy/__init__.py", cat("class A:\n  def __pow__(s, n): return s\n  def sum(s): return ", result,
                                     "\ndef arange(n): return A()\n"));
  };
  const auto marker = env.scratch.path("imported");
  env.file("cupy/__init__.py", cat("open('", marker, "', 'w')\nimport os\nos.abort()\n"));
  CHECK(outcome(env.check({"cupy"})) == "pass");
  CHECK_FALSE(exists(marker));

  env.deep = true;
  const auto crashed = env.check({"cupy"});
  CHECK(outcome(crashed) == "fail framework.run-failed");
  CHECK_THAT(crashed.findings.front().message, Contains("importing cupy"));
  module_giving("7");
  CHECK_THAT(env.check({"cupy"}).findings.front().evidence.front(), Contains("the result is 7.0"));
  module_giving("sum(i * i for i in range(256))");
  CHECK_THAT(env.check({"cupy"}).checks.back().summary, Contains("(installed, ran)"));
}

}  // namespace gpu_doctor
