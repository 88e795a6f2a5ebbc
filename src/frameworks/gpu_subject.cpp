#include <array>

#include "frameworks/subjects.hpp"

namespace gpu_doctor {
namespace {

Fact<std::string> fit_name(Fit fit) {
  constexpr std::array k_names = {"no", "perhaps", "ptx", "machine code"};
  return std::string(k_names.at(static_cast<std::size_t>(fit)));
}

/// What its files hold, else what its row lists.
Fact<DeviceCode> code_of(const Machine& machine, const Choice& choice) {
  if (choice.installed != nullptr && !choice.installed->code.is_absent()) {
    return choice.installed->code;
  }
  const auto* build = choice.build();
  if (build != nullptr && !build->code.empty()) {
    const auto isa = build->ptx_isa ? build->ptx_isa : machine.matrix.ptx_isa(*build->cuda);
    return DeviceCode{{build->code, isa}};
  }
  if (choice.installed != nullptr && build == nullptr && choice.name() == "torch") {
    return Unknown{cat("no library of ", choice.label(), " lists the GPUs that it was built for")};
  }
  return Absent{};
}

/// Whether nvcc of that release compiles for the GPU. Skipped where the matrix does not say.
Fact<bool> is_within_cuda(const Matrix& matrix, const Fact<Version>& cuda, const Fact<Version>& capability) {
  const auto* row = matrix.architecture(capability.value_or({}));
  if (row == nullptr || !cuda) {
    return Skipped{};
  }
  return cuda->at_least(row->first_cuda) && (!row->last_cuda || cuda->at_most(*row->last_cuda));
}

void describe_code(Subject& subject, const Machine& machine, const Choice& choice, const Gpu& gpu) {
  const auto code = code_of(machine, choice);
  const auto covered = code.then([&](const DeviceCode& it) {
    return gpu.capability.map([&](const Version& capability) { return coverage(it, capability); });
  });
  const auto* build = choice.build();
  const bool from_table = build != nullptr && (choice.installed == nullptr || choice.installed->code.is_absent());
  // However doubtful a list, no build holds machine code that its CUDA release cannot make.
  const bool doubtful =
      from_table && build->doubts("code") && !is_within_cuda(machine.matrix, choice.cuda(), gpu.capability).is(false);
  const bool is_jetson = covered[&Coverage::fit].is(Fit::perhaps);
  const bool ran = gpu.primary && choice.installed != nullptr && choice.installed->run[&FrameworkRun::passed].is(true);
  subject.set("code.runs", covered.then([&](const Coverage& it) {
    // From CUDA 13.2, code for servers also runs on Jetson.
    const bool unified = is_jetson && choice.cuda() && choice.cuda()->at_least({13, 2});
    return fit_name(unified || (ran && it.fit < Fit::ptx) ? Fit::machine_code : it.fit);
  }),
              doubtful || gpu.capability_inferred || is_jetson);
  subject.set("code.target",
              covered.then([](const Coverage& it) { return it.target ? Fact(it.target->text()) : Absent{}; }));
  subject.set("code.is_exact",
              covered.map([&](const Coverage& it) { return it.target && gpu.capability.is(it.target->capability()); }));
  subject.set("code.ptx_isa", covered.then([](const Coverage& it) { return or_absent(it.ptx_isa); }),
              from_table && !build->ptx_isa);
  subject.set("code.targets", code.map([](const DeviceCode& it) {
    auto targets = machine_code_targets(it);
    extend(targets, ptx_targets(it));
    return join(targets, " ");
  }));
  subject.set("framework.min_cc", build != nullptr ? build->min_cc : std::nullopt,
              build != nullptr && build->doubts("min_cc"));
  // Below it the project promises nothing, and simple kernels still run.
  subject.set("framework.supported_cc", build != nullptr ? build->supported_cc : std::nullopt, true);
}

/// The compiler that serves this GPU.
std::optional<JitCompiler> compiler_for(const Machine& machine, const Choice& choice, const Version& capability) {
  std::vector<JitCompiler> compilers;
  const auto name = std::string(choice.wish.framework->jit);
  if (choice.installed != nullptr) {
    compilers = choice.installed->compilers;
  } else if (const auto* build = choice.build(); build != nullptr && build->cuda && !name.empty()) {
    // Without a pin, pip takes the newest wheel of the major.
    const bool is_fixed = build->pins_cuda || choice.name() == "torch";
    const auto* newest = machine.matrix.release(build->cuda->prefix(1));
    const auto& toolkit = machine.build.release;
    const auto version = !build->bundles_cuda && toolkit && (*toolkit)[0] == (*build->cuda)[0] ? *toolkit
                         : is_fixed || newest == nullptr ||
                                 (build->cuda->size() > 1 && !build->bundles_cuda && *build->cuda < Version{11, 2})
                             ? *build->cuda
                             : newest->release;
    compilers.push_back({name, "", version.prefix(2)});
    for (const auto& jit : build->jit) {
      compilers.push_back({name, "", jit.version, jit.from});
    }
  }
  std::erase_if(compilers, [&](const JitCompiler& it) { return it.from && capability < *it.from; });
  return compilers.empty() ? std::nullopt : std::optional(compilers.back());
}

void describe_jit(Subject& subject, const Machine& machine, const Choice& choice, const Gpu& gpu) {
  const auto jit = or_absent(compiler_for(machine, choice, gpu.capability.value_or({})));
  const auto version = jit[&JitCompiler::version];
  const bool doubtful = choice.installed == nullptr && choice.build() != nullptr && choice.build()->doubts("jit");
  const auto optional_text = [](const Fact<std::string>& text) { return text.is("") ? Absent{} : text; };
  subject.set("jit.name", jit[&JitCompiler::name]);
  subject.set("jit.path", optional_text(jit[&JitCompiler::path]));
  subject.set("jit.selected_by", optional_text(jit[&JitCompiler::selected_by]));
  subject.set("jit.version", version, doubtful);
  // Machine code from a newer major may load all the same, and nobody promises it.
  subject.set("jit.driver_cuda_floor", version.map([](const Version& it) { return it.prefix(1); }), true);
  subject.set("jit.knows_family", version.map([&](const Version& release) {
    const auto* row = machine.matrix.release(release);
    const auto reaches = [&](const Version& it) {
      return fit(Target::for_capability(it), gpu.capability.value_or({})) != Fit::no;
    };
    return row == nullptr || find_first(row->targets, reaches) != nullptr;
  }),
              doubtful);
  const auto row = gpu.capability.then([&](const Version& capability) {
    const auto* found = machine.matrix.architecture(capability);
    return found != nullptr ? Fact(found) : machine.matrix.gap(cat("Compute capability ", capability));
  });
  subject.set("gpu.first_cuda", row.map([](const Architecture* it) { return it->first_cuda; }));
  subject.set("gpu.last_cuda", row.then([](const Architecture* it) { return or_absent(it->last_cuda); }));
}

}  // namespace

Fact<Version> cudnn_in_use(const Machine& machine, const Choice& choice) {
  const auto* build = choice.build();
  if (choice.installed != nullptr) {
    Fact<Version> version = choice.name() == "torch" && build != nullptr ? or_absent(build->cudnn) : Absent{};
    for (const auto& library : choice.installed->libraries) {
      version = library.name.starts_with("libcudnn") && library.version ? Fact(*library.version) : version;
    }
    return version;
  }
  if (build == nullptr || !build->cudnn || !build->bundles_cuda) {
    return Absent{};
  }
  if (build->pins_cuda || choice.name() == "torch") {
    return *build->cudnn;
  }
  // pip keeps a cuDNN that is new enough, and otherwise takes the newest of the major.
  const auto* python = python_of(machine);
  const auto* wheel = python != nullptr ? python->distribution(cat("nvidia-cudnn-cu", (*build->cuda)[0])) : nullptr;
  if (const auto kept = wheel != nullptr ? Version::parse(wheel->version) : std::nullopt;
      kept && (*kept)[0] == (*build->cudnn)[0] && kept->at_least(*build->cudnn)) {
    return *kept;
  }
  const auto* newest = cudnn_range(build->cudnn->prefix(1), *build->cuda);
  return newest != nullptr ? Fact(newest->to) : Absent{};
}

void describe_on_gpu(Subject& subject, const Machine& machine, const Choice& choice, const Gpu& gpu) {
  subject.set("gpu.name", gpu.name);
  subject.set("gpu.capability", gpu.capability, gpu.capability_inferred);
  subject.set("gpu.target", gpu.capability.map([](const Version& it) { return Target::for_capability(it).text(); }));
  describe_code(subject, machine, choice, gpu);
  describe_jit(subject, machine, choice, gpu);
  const auto cudnn = choice.held_cudnn ? Fact(*choice.held_cudnn) : cudnn_in_use(machine, choice);
  const auto* range = cudnn && choice.cuda() ? cudnn_range(*cudnn, *choice.cuda()) : nullptr;
  subject.set("cudnn.version", cudnn);
  subject.set("cudnn.min_cc", range != nullptr ? OptionalVersion(range->min_cc) : std::nullopt,
              range != nullptr && range->doubts("min_cc"));
}

}  // namespace gpu_doctor
