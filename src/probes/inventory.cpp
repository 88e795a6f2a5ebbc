#include "probes/inventory.hpp"

#include <atomic>
#include <future>

#include "base/path.hpp"
#include "base/unicode.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"
#include "probes/tools.hpp"
#include "probes/visual_studio.hpp"

namespace gpu_doctor {
namespace {

/// A few at a time, so that a machine with fifty compilers is not swamped.
template <class Identify>
auto identify_all(const Strings& paths, Identify identify) {
  constexpr std::size_t k_threads = 4;
  std::vector<decltype(identify(paths.front()))> results(paths.size());
  std::atomic<std::size_t> next{0};
  std::vector<std::future<void>> threads;
  while (threads.size() < std::min(k_threads, paths.size())) {
    threads.push_back(std::async(std::launch::async, [&] {
      for (auto i = next++; i < paths.size(); i = next++) {
        results[i] = identify(paths[i]);
      }
    }));
  }
  threads.clear();
  return results;
}

Strings conda_prefixes(const ProbeContext& context) {
  Strings prefixes = {context.variable("CONDA_PREFIX")};
  const auto listed = decode_file(read_file(join_path(home_folder(), ".conda/environments.txt")).value_or(""));
  extend(prefixes, split(listed, "\r\n"));
  std::erase(prefixes, "");
  return prefixes;
}

/// The folders that the module files of these packages mention.
Strings module_prefixes(const ProbeContext& context, std::initializer_list<const char*> packages) {
  Strings prefixes;
  for (const auto& folder : split(context.variable("MODULEPATH"), ":")) {
    for (const auto* package : packages) {
      for (const auto& file : glob(join_path(folder, cat(package, "/*")))) {
        for (const auto& word :
             split(is_file(file) ? read_file(file, k_mebibyte).value_or("") : "", " \t\r\n\"'(),{}:")) {
          if (word.starts_with('/')) {
            add_once(prefixes, file_name(word) == "bin" ? parent_path(word) : word);
          }
        }
      }
    }
  }
  return prefixes;
}

/// The programs whose names `fits` in these folders, each real file once.
template <class Fits>
Strings programs_in(const Strings& folders, Fits fits) {
  Strings found;
  Strings seen;
  for (const auto& folder : folders) {
    if (has(seen, real_path(folder))) {
      continue;
    }
    seen.push_back(real_path(folder));
    auto names = list_folder(folder).value_or({});
    std::erase_if(names, [&](const std::string& name) { return !fits(name); });
    // g++-12 outlasts a change of what plain g++ points to.
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return is_digit(name.back()); });
    for (const auto& name : names) {
      const auto path = absolute_path(join_path(folder, name));
      const auto real = real_path(path);
      if (is_program(path) && !has(seen, real) && !contains(file_name(real), "ccache")) {
        seen.push_back(real);
        found.push_back(path);
      }
    }
  }
  return found;
}

void add_bins(Strings& folders, const Strings& prefixes) {
  for (const auto& prefix : prefixes) {
    extend(folders, prefix.empty() ? Strings() : glob(join_path(prefix, "bin")));
  }
}

bool is_compiler_name(std::string_view name) {
  // A cross compiler has another triple in front.
  if (consume(name, cat(cpu_name(), '-'))) {
    name = after(name, "linux-gnu-");
  }
  return (consume(name, "g++") || consume(name, "clang++")) &&
         (name.empty() || (consume(name, "-") && Version::parse(name)));
}

}  // namespace

std::vector<Toolkit> find_toolkits(const ProbeContext& context) {
  auto folders = split_search_path(context.variable("PATH"));
  folders.push_back(parent_path(context.variable("CUDACXX")));
  for (const auto* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"}) {
    add_bins(folders, split_search_path(context.variable(name)));
  }
  for (const auto* pattern :
       {"/usr/local/cuda-*", "/usr/local/cuda", "/opt/cuda*", "/usr", "/opt/nvidia/hpc_sdk/Linux_*/*/cuda/*"}) {
    add_bins(folders, {system_path(pattern)});
  }
  auto environments = conda_prefixes(context);
  add_bins(folders, environments);
  extend(environments, {context.variable("VIRTUAL_ENV"), join_path(home_folder(), ".local"),
                        toolkit_root(find_program("python3", context.variables).value_or(""))});
  for (const auto& environment : environments) {
    add_bins(folders, {environment.empty() ? "" : join_path(environment, "lib/python*/*-packages/nvidia/cu*")});
  }
  extend(folders, windows_toolkit_folders(context, environments));
  const auto modules = module_prefixes(context, {"cuda", "CUDA", "cudatoolkit", "nvhpc"});
  add_bins(folders, modules);

  const auto programs = programs_in(folders, [](const std::string& name) { return name == program_name("nvcc"); });
  std::vector<Toolkit> toolkits;
  for (auto& toolkit : identify_all(programs, [&](const std::string& it) { return identify_toolkit(context, it); })) {
    toolkit.kind = toolkit.kind == "system" && has(modules, toolkit_root(toolkit.nvcc)) ? "module" : toolkit.kind;
    if (find_first(toolkits, [&](const Toolkit& it) { return it.root == toolkit.root; }) == nullptr) {
      toolkits.push_back(std::move(toolkit));
    }
  }
  return toolkits;
}

std::vector<Compiler> find_compilers(Toolchain& toolchain, const ProbeContext& context, const Matrix& matrix) {
  probe_microsoft_tools(toolchain, context, matrix);
  if (toolchain.microsoft) {
    return studio_compilers(matrix, *toolchain.microsoft);
  }
  auto folders = split_search_path(context.variable("PATH"));
  add_bins(folders, {system_path("/usr"), system_path("/opt/rh/*/root/usr"), system_path("/usr/lib/llvm-*")});
  add_bins(folders, module_prefixes(context, {"gcc", "GCC", "GCCcore", "llvm", "clang"}));
  add_bins(folders, conda_prefixes(context));
  auto compilers = identify_all(programs_in(folders, is_compiler_name),
                                [&](const std::string& it) { return identify_compiler(context, matrix, it); });
  std::erase_if(compilers, [](const Compiler& it) { return !it.version; });
  return compilers;
}

void complete_inventory(Toolchain& toolchain, const ProbeContext& context, const Matrix& matrix) {
  if (!toolchain.installed_toolkits) {
    toolchain.installed_toolkits = find_toolkits(context);
  }
  if (!toolchain.installed_compilers) {
    toolchain.installed_compilers = find_compilers(toolchain, context, matrix);
  }
}

}  // namespace gpu_doctor
