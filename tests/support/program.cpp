#include "support/program.hpp"

#include <catch2/catch.hpp>

#include "base/path.hpp"
#include "base/shell.hpp"
#include "platform/system.hpp"
#include "support/paths.hpp"
#include "support/scratch.hpp"

namespace gpu_doctor::test {

Run run_command(const Strings& argv, const VariableChanges& variables, const std::string& folder) {
  const Scratch scratch;
  Command command{
      {"/bin/sh", "-c", R"(exec "$@" >"$0/out" 2>"$0/err")", scratch.path()}, deadline_in(300), variables, folder};
  extend(command.argv, argv);
  const auto nvcc = find_program("nvcc");
  command.variables.emplace("PATH", cat(nvcc ? cat(parent_path(*nvcc), ':') : "", "/usr/bin:/bin"));
  // A home of its own hides the user's conda environments, and the cache keeps PoCL's kernel builds warm.
  command.variables.emplace("HOME", scratch.path());
  command.variables.emplace("XDG_CACHE_HOME", build_path("tests/cache"));
  for (const auto& entry : all_variables()) {
    for (const auto* prefix : {"CUDA", "NVCC", "NVIDIA", "OCL_", "CONDA", "VIRTUAL_ENV", "SLURM", "GITHUB",
                               "MODULEPATH", "NO_COLOR", "LD_LIBRARY_PATH"}) {
      if (entry.first.starts_with(prefix)) {
        command.variables.emplace(entry.first, std::nullopt);
      }
    }
  }
  const auto start = Clock::now();
  const auto result = run_process(command);
  const auto read = [&](const char* name) { return read_file(scratch.path(name), 256 * k_mebibyte).value_or(""); };
  return {result.end == ProcessResult::End::exited ? result.code : 128 + result.code, read("out"), read("err"),
          std::chrono::duration<double>(Clock::now() - start).count()};
}

Run run_shell(const std::string& script, const VariableChanges& variables, const std::string& folder) {
  return run_command({"/bin/sh", "-ec", script}, variables, folder);
}

Run doctor(const Strings& arguments, const VariableChanges& variables) {
  Strings argv = {build_path("gpu-doctor")};
  extend(argv, arguments);
  return run_command(argv, variables);
}

Json report(Strings arguments, const VariableChanges& variables) {
  arguments.emplace_back("--format=json");
  const auto run = doctor(arguments, variables);
  INFO(join(arguments, " ") << '\n' << run.err);
  REQUIRE(run.err.empty());
  auto json = run.json();
  CHECK(run.code == (json["verdict"] == "fail" ? 1 : json["verdict"] == "unknown" ? 3 : 0));
  return json;
}

Strings problems(const Json& report) {
  Strings found;
  for (const auto& it : report["findings"]) {
    if (it["caused_by"].is_null() && it["status"] != "note") {
      found.push_back(cat(it["status"].get<std::string>(), ' ', it["id"].get<std::string>()));
    }
  }
  return found;
}

bool has_finding(const Json& report, std::string_view id) {
  return find_first(report["findings"], [&](const Json& it) { return it["id"] == id; }) != nullptr;
}

Json finding(const Json& report, std::string_view id) {
  INFO(id << " in " << dump_json(report["findings"]));
  REQUIRE(has_finding(report, id));
  return *find_first(report["findings"], [&](const Json& it) { return it["id"] == id; });
}

std::string first_fix(const Json& finding) {
  REQUIRE_FALSE(finding["fixes"].empty());
  return join(finding["fixes"][0]["commands"].get<Strings>(), "\n") + '\n';
}

Strings words(std::string_view line) {
  return split_words(line).value_or(Strings());
}

}  // namespace gpu_doctor::test
