#include "probes/python/environment.hpp"

#include "base/embedded.hpp"
#include "base/path.hpp"
#include "base/unicode.hpp"
#include "platform/files.hpp"

namespace gpu_doctor {
namespace {

std::string venv_settings(const std::string& prefix) {
  const auto path = join_path(prefix, "pyvenv.cfg");
  return is_file(path) ? read_file(path).value_or("") : "";
}

std::string kind_of(const std::string& prefix) {
  if (const auto settings = venv_settings(prefix); !settings.empty()) {
    return keyed_value(settings, "uv", '=') ? "uv" : "venv";
  }
  return is_folder(join_path(prefix, "conda-meta")) ? "conda" : "system";
}

std::optional<std::string> interpreter_in(const std::string& prefix) {
  for (const auto* relative : {"bin/python3", "bin/python", "Scripts/python.exe", "python.exe"}) {
    if (const auto path = join_path(prefix, relative); is_program(path)) {
      return path;
    }
  }
  return std::nullopt;
}

std::optional<std::string> interpreter_on_path(const VariableChanges& changes) {
  // Windows has a python3.exe that only opens its store, and no other.
  const auto* usual = program_name("python") == "python" ? "python3" : "python";
  const auto found = find_program(usual, changes);
  return found ? found : find_program("python", changes);
}

/// For an environment whose interpreter is missing, or is not to be run.
Fact<PythonLayout> read_folder(const std::string& prefix) {
  PythonLayout layout{.python = {.prefix = prefix, .kind = kind_of(prefix)}};
  for (const auto* pattern : {"lib/python3*/site-packages", "lib64/python3*/site-packages", "Lib/site-packages"}) {
    for (const auto& site : glob(join_path(prefix, pattern))) {
      add_once(layout.sites, real_path(site));
      layout.is_windows |= pattern[0] == 'L';
    }
  }
  if (layout.sites.empty()) {
    return Absent{};
  }
  const auto settings = venv_settings(prefix);
  const auto named =
      keyed_value(settings, "version_info", '=').value_or(keyed_value(settings, "version", '=').value_or(""));
  layout.python.version = or_unknown(Version::find(cat(named, " ", file_name(parent_path(layout.sites.front())))),
                                     cat(prefix, " does not say which Python it is for"));
  return layout;
}

Fact<PythonLayout> ask(const std::string& interpreter, const VariableChanges& changes, Deadline deadline) {
  const auto result = run_process(
      {{interpreter, "-B", "-c", std::string(embedded_file("src/probes/python/interpreter.py"))}, deadline, changes});
  const auto answer = [&](std::string_view key) {
    const auto values = reported(result.output, key);
    return values.empty() ? std::string() : values.back();
  };
  const auto version = Version::parse(answer("version"));
  if (!result.succeeded() || !version) {
    const auto said = lines(trim(result.output));
    return Unknown{cat(interpreter, " ", result.succeeded() ? "is not a Python interpreter" : result.ending(),
                       said.empty() || result.succeeded() ? "" : cat(": ", shorten(said.back(), 200)))};
  }
  const auto prefix = answer("prefix");
  PythonLayout layout{
      .python = {.interpreter = interpreter, .prefix = prefix, .version = *version, .kind = kind_of(prefix)},
      .binary = real_path(answer("executable")),
      .include = answer("include"),
      .is_windows = answer("platform") == "win32"};
  const auto on_path = interpreter_on_path(changes);
  layout.python.is_on_path = on_path && parent_path(*on_path) == parent_path(interpreter);
  layout.python.is_externally_managed =
      prefix == answer("base") && is_file(join_path(answer("library"), "EXTERNALLY-MANAGED"));
  for (const auto& site : reported(result.output, "path")) {
    if (is_folder(site) && site != answer("library")) {
      add_once(layout.sites, real_path(site));
    }
  }
  return layout;
}

Fact<PythonLayout> open_folder(const std::string& prefix, const VariableChanges& changes, Deadline deadline) {
  const auto interpreter = interpreter_in(prefix);
  return interpreter ? ask(*interpreter, changes, deadline) : read_folder(prefix);
}

Fact<PythonLayout> find_active(const VariableChanges& changes, Deadline deadline) {
  for (const auto* name : {"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX"}) {
    if (const auto prefix = get_variable(name, changes); prefix && !prefix->empty()) {
      if (auto layout = open_folder(absolute_path(*prefix), changes, deadline); !layout.is_absent()) {
        return layout;
      }
    }
  }
  // uv uses its project's environment without activation. A checkout may be anybody's, so nothing in it is run.
  if (const auto project = absolute_path(".venv"); kind_of(project) == "uv") {
    if (auto layout = read_folder(project)) {
      return layout;
    }
  }
  const auto interpreter = interpreter_on_path(changes);
  return interpreter ? ask(*interpreter, changes, deadline) : Absent{};
}

}  // namespace

Strings reported(std::string_view output, std::string_view key) {
  const auto mark = cat("gpu-doctor:", key, "=");
  Strings values;
  for (auto line : lines(output)) {
    if (consume(line, mark)) {
      values.emplace_back(line);
    }
  }
  return values;
}

Fact<PythonLayout> find_python(const std::string& wanted, const VariableChanges& changes, Deadline deadline) {
  if (wanted.empty()) {
    return find_active(changes, deadline);
  }
  if (const auto version = Version::parse(wanted)) {
    if (auto active = find_active(changes, deadline);
        active && active->python.version && active->python.version->matches(*version)) {
      return active;
    }
    // pyenv has a shim for every version, which fails unless that version is selected.
    const auto named = find_program(cat("python", version->prefix(2)), changes);
    auto layout = named ? ask(*named, changes, deadline) : Absent{};
    return layout ? layout : Absent{};
  }
  const auto interpreter = is_folder(wanted) ? std::nullopt : find_program(wanted, changes);
  auto layout = interpreter         ? ask(*interpreter, changes, deadline)
                : is_folder(wanted) ? open_folder(absolute_path(wanted), changes, deadline)
                                    : Absent{};
  if (layout.is_absent()) {
    throw UsageError(cat("--python: '", printable(wanted), "' is not a version, an interpreter or an environment"));
  }
  return layout;
}

}  // namespace gpu_doctor
