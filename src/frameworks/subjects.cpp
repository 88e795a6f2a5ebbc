#include "frameworks/subjects.hpp"

#include <array>

namespace gpu_doctor {
namespace {

std::string variable(const Python* python, const std::string& name) {
  return python != nullptr && python->variables.contains(name) ? python->variables.at(name) : "";
}

/// The variable that keeps this framework off the GPU, by its own reading of the value.
std::string cpu_variable(const Python* python, std::string_view framework) {
  const auto value = [&](const char* name) { return lower(trim(variable(python, name))); };
  const auto is_on = [&](const char* name) { return parse_integer(value(name)).value_or(0) != 0; };
  // The first platform of the list becomes the default.
  const auto skips_gpu = [&](const char* name) {
    const auto platforms = split(value(name), ", ");
    return !platforms.empty() && platforms.front() != "cuda" && platforms.front() != "gpu";
  };
  const std::array<std::tuple<std::string_view, const char*, bool>, 6> causes = {{
      {"jax", "JAX_PLATFORMS", skips_gpu("JAX_PLATFORMS")},
      {"jax", "JAX_PLATFORM_NAME", skips_gpu("JAX_PLATFORM_NAME")},
      {"numba", "NUMBA_DISABLE_CUDA", is_on("NUMBA_DISABLE_CUDA")},
      {"numba", "NUMBA_ENABLE_CUDASIM", is_on("NUMBA_ENABLE_CUDASIM")},
      {"triton", "TRITON_INTERPRET", has(Strings{"1", "true", "on", "yes", "y"}, value("TRITON_INTERPRET"))},
      {"vllm", "VLLM_TARGET_DEVICE", value("VLLM_TARGET_DEVICE") == "cpu"},
  }};
  const auto* cause =
      find_first(causes, [&](const auto& it) { return std::get<0>(it) == framework && std::get<2>(it); });
  return cause != nullptr ? std::get<1>(*cause) : "";
}

/// Whether a toolkit has the library names that a build asks for. They held the minor until 11.1.
bool shares_library_names(const Version& toolkit, const Version& built) {
  const auto era = [](const Version& it) {
    return it.size() > 1 && it < Version{11, 1} ? it.prefix(2) : Version{it[0], 99};
  };
  return era(toolkit) == era(built);
}

void describe_runtime(Subject& subject, const Machine& machine, const Choice& choice) {
  const auto cuda = choice.cuda();
  subject.set("framework.cuda", cuda);
  subject.set("framework.cuda_major", cuda.map([](const Version& it) { return it.prefix(1); }));
  subject.set("framework.driver_cuda_floor", cuda.map([](const Version& it) { return it.prefix(it[0] < 11 ? 2 : 1); }));
  subject.set("framework.driver_floor", cuda.then([&](const Version& it) {
    // Since CUDA 11, the first driver of a major serves all its releases.
    const auto* row = machine.matrix.release(it.prefix(2));
    row = row != nullptr || it[0] < 11 ? row : machine.matrix.release(it.prefix(1));
    return row != nullptr ? or_absent(row->driver_floor(machine.on_windows() || machine.snapshot.system.wsl.is(true)))
                          : machine.matrix.gap(cat("CUDA ", it));
  }));
  const auto* build = choice.installed == nullptr ? choice.build() : nullptr;
  const auto is_bundled = [](const LibraryLookup& it) { return contains(it.path, "-packages"); };
  subject.set("framework.bundles_cuda",
              build != nullptr
                  ? build->bundles_cuda
                  : choice.installed != nullptr &&
                        (choice.name() == "torch" || find_first(choice.installed->libraries, is_bundled) != nullptr));
  subject.set("framework.cudnn_needed", build != nullptr              ? or_absent(build->cudnn)
                                        : choice.installed != nullptr ? choice.installed->cudnn
                                                                      : Absent{});
}

/// The CUDA that a build without libraries of its own would find: the named toolkit, or else any that is installed.
void describe_system_cuda(Subject& subject, const Machine& machine, const Fact<Version>& needed) {
  const auto& snapshot = machine.snapshot;
  std::vector<Version> releases;
  if (machine.build.release) {
    releases.push_back(machine.build.release->prefix(2));
  }
  if (machine.request.cuda.empty()) {
    extend(releases, snapshot.python[&Python::system_runtimes].value_or({}));
    for (const auto& toolkit : items(snapshot.toolchain.installed_toolkits)) {
      extend(releases, toolkit.version ? std::vector{toolkit.version->prefix(2)} : std::vector<Version>());
    }
  }
  const auto first = releases.empty() ? machine.build.release : Fact(releases.front());
  const auto fits = [&](const Version& it) { return needed && shares_library_names(it, *needed); };
  subject.set("system_cuda", first);
  subject.set("system_cuda.fits",
              first.map([&](const Version& /*any*/) { return find_first(releases, fits) != nullptr; }));
}

void describe_installation(Subject& subject, const Python* python, const Choice& choice) {
  const auto* installed = choice.installed;
  Strings providers;
  Strings overlapping;
  for (const auto& distribution : installed != nullptr ? python->distributions : std::vector<Distribution>()) {
    const auto& name = distribution.name;
    // Since 2.1, tensorflow-gpu and tensorflow were one build under two names.
    if (choice.wish.framework->is_provided_by(name) && name != "tensorflow-gpu") {
      providers.push_back(name);
    }
    const bool is_plugin = choice.name() == "jax" && name.starts_with("jax-cuda") && name.ends_with("-plugin");
    if (is_plugin || (name.starts_with("nvidia-cudnn-cu") && installed->cudnn)) {
      overlapping.push_back(name);
    }
  }
  const auto has_twin = [&](const std::string& name) {
    return find_first(overlapping, [&](const std::string& it) { return it != name && it[0] == name[0]; }) != nullptr;
  };
  Strings twins;
  std::copy_if(overlapping.begin(), overlapping.end(), std::back_inserter(twins), has_twin);
  subject.set("framework.duplicates", providers.size() > 1 ? join(providers, " and ") : "");
  subject.set("framework.overlapping", join(twins, " and "));
  subject.set("framework.backend", installed != nullptr ? installed->backend : "");
  subject.set("framework.damage", installed != nullptr ? installed->damage : "");
  // Without --deep there is no run to judge.
  const auto run = installed == nullptr || installed->run.is_skipped() ? Absent{} : installed->run;
  subject.set("run.passed", run[&FrameworkRun::passed]);
  subject.set("run.step", run[&FrameworkRun::step]);
  subject.set("run.error", run[&FrameworkRun::error]);
}

std::string missing_feature(const Machine& machine, const Choice& choice) {
  const auto features = platform_of(machine).cpu_features;
  const auto* missing =
      choice.build() == nullptr || !features
          ? nullptr
          : find_first(choice.build()->cpu_features, [&](const std::string& it) { return !has(*features, it); });
  return missing != nullptr ? upper(*missing) : "";
}

bool builds_extension(const Machine& machine, const Choice& choice) {
  const auto& request = machine.request;
  return choice.name() == "torch" && choice.is_requested && choice.brought_by == nullptr &&
         (request.build_system == "torch" || has(request.purposes, "build"));
}

std::string origin_of(const Python* python, const Choice& choice) {
  if (choice.installed != nullptr) {
    return cat("it is installed in ", python->prefix);
  }
  if (!choice.offer) {
    return cat("asked for: ", choice.wish.text());
  }
  return choice.brought_by != nullptr ? cat("installing ", choice.brought_by->name, " would bring it")
         : choice.is_stand_in         ? "it is not installed; this is the documented install"
                                      : "it is not installed; this is what pip would bring";
}

void describe_framework(Subject& subject, const Machine& machine, const Choice& choice) {
  const auto* python = python_of(machine);
  subject.set("framework", choice.label());
  subject.set("framework.name", std::string(choice.name()));
  subject.set("framework.version", choice.version());
  subject.set("framework.requested", choice.is_requested);
  subject.set("framework.installed", choice.installed != nullptr);
  subject.set("framework.unavailable", choice.unavailable);
  const bool is_foreign =
      choice.installed != nullptr && !choice.installed->backend.empty() && !machine.has_nvidia_gpu.is(true);
  subject.set("framework.has_cuda", choice.has_cuda());
  subject.set("framework.lacks_code", false);
  subject.set("framework.is_misplaced", !is_foreign
                                            ? Fact(choice.installed != nullptr && !choice.installed->backend.empty())
                                            : Unknown{cat(choice.label(), " is built for ", choice.installed->backend,
                                                          ", and only CUDA builds can be judged")});
  subject.set("framework.plain_install", std::string(choice.is_stand_in ? choice.wish.framework->plain_install : ""));
  subject.set("framework.missing_cpu_feature", missing_feature(machine, choice));
  const auto forcing = cpu_variable(python, choice.name());
  subject.set("framework.cpu_variable", forcing);
  subject.set("framework.cpu_value", variable(python, forcing));
  subject.set("framework.skips_cudnn_check", variable(python, "PYTORCH_SKIP_CUDNN_COMPATIBILITY_CHECK") == "1");
  subject.set("framework.skips_compiler_check",
              has(Strings{"ON", "1", "YES", "TRUE", "Y"}, variable(python, "TORCH_DONT_CHECK_COMPILER_ABI")));
  subject.set("framework.has_numba_cuda", choice.installed == nullptr || python->distribution("numba-cuda") != nullptr);
  subject.set("python.version", platform_of(machine).python);
  subject.set("framework.builds_extension", builds_extension(machine, choice));
  subject.set("framework.origin", origin_of(python, choice));
  describe_runtime(subject, machine, choice);
  describe_system_cuda(subject, machine, choice.cuda());
  describe_installation(subject, python, choice);
}

/// What nobody asked about is a warning only where it is plainly meant for this machine's GPU. Triton and Numba mostly
/// come with other packages.
Status gravest_for(const Machine& machine, const Choice& choice) {
  if (choice.is_requested) {
    return Status::fail;
  }
  const bool is_meant = choice.has_cuda().is(true) && machine.has_nvidia_gpu.is(true) && choice.name() != "triton" &&
                        choice.name() != "numba";
  return is_meant ? machine.needs.outside : Status::note;
}

std::string summary_of(const Choice& choice) {
  if (choice.installed == nullptr) {
    return cat(choice.label(), !choice.offer        ? " (not installed)"
                               : choice.is_stand_in ? " (not installed; the documented install)"
                                                    : " (not installed; what pip would bring)");
  }
  const auto& installed = *choice.installed;
  const auto kind = !installed.backend.empty()     ? installed.backend
                    : installed.has_cuda.is(false) ? "CPU only"
                                                   : "installed";
  return cat(choice.label(), " (", kind, installed.run[&FrameworkRun::passed].is(true) ? ", ran" : "", ")");
}

}  // namespace

void add_choice_subjects(Subjects& subjects, const Subject& root, const Machine& machine, const Choice& choice,
                         std::size_t index) {
  const auto first = subjects.size();
  auto& framework = add_subject(subjects, "framework", choice.label(), &root, index);
  describe_framework(framework, machine, choice);
  if (choice.installed != nullptr) {
    add_installed_subjects(subjects, framework, *python_of(machine), *choice.installed);
  }
  if (choice.has_cuda().is(true)) {
    for (const auto* gpu : gpus_in_use(machine)) {
      auto& subject = add_subject(subjects, "framework_gpu", cat(choice.label(), " on ", gpu->label()), &framework);
      subject.gravest = gpu->primary ? Status::fail : Status::warn;
      describe_on_gpu(subject, machine, choice, *gpu);
      if (gpu->primary && subject.find("code.runs")->fact.is(Scalar(std::string("no")))) {
        framework.set("framework.lacks_code", true);
      }
    }
    if (builds_extension(machine, choice)) {
      describe_extension(add_subject(subjects, "extension", cat("an extension for ", choice.label()), &framework),
                         machine, choice);
    }
  }
  for (auto at = first; at < subjects.size(); ++at) {
    subjects[at].gravest = std::min(subjects[at].gravest, gravest_for(machine, choice));
  }
}

void add_framework_subjects(Subjects& subjects, const Subject& root, const Machine& machine) {
  const auto choices = choose_frameworks(machine);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    add_choice_subjects(subjects, root, machine, choices[i], i);
  }
}

void add_framework_examples(Subjects& subjects, const Subject& root, const Machine& machine) {
  const Choice choice{{find_framework("vllm")}};
  auto& framework = add_subject(subjects, "framework", "", &root);
  describe_framework(framework, machine, choice);
  describe_on_gpu(add_subject(subjects, "framework_gpu", "", &framework), machine, choice, Gpu());
  describe_extension(add_subject(subjects, "extension", "", &framework), machine, choice);
  const Python python{
      .distributions = {{.name = "vllm", .needs = {{"torch", "==1"}}}, {.name = "torch", .version = "1"}}};
  add_installed_subjects(
      subjects, framework, python,
      {.name = "vllm", .has_cuda = true, .libraries = {LibraryLookup()}, .missing_parts = {MissingPart()}});
}

Check python_check(const Machine& machine) {
  Strings parts;
  bool any_judged = false;
  for (const auto& choice : choose_frameworks(machine)) {
    parts.push_back(summary_of(choice));
    any_judged = any_judged || choice.has_cuda().is(true);
  }
  const auto version = platform_of(machine).python;
  if (parts.empty()) {
    const bool looked = machine.snapshot.python && machine.snapshot.python->frameworks.empty();
    return {"python", Status::skipped,
            looked || (machine.snapshot.python && !machine.request.names_purposes())
                ? "no GPU framework in this environment"
                : ""};
  }
  return {"python", any_judged ? Status::pass : Status::skipped,
          cat(version ? cat(version->prefix(2), ": ") : "", join(parts, ", "))};
}

}  // namespace gpu_doctor
