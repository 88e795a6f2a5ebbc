#include "binary/inspection.hpp"

#include <array>

#include "base/fields.hpp"
#include "base/path.hpp"

namespace gpu_doctor {
namespace {

OptionalVersion newest_isa(const DeviceCode& code) {
  OptionalVersion newest;
  for (const auto& group : code) {
    newest = std::max(newest, group.ptx_isa);
  }
  return newest;
}

std::int64_t modules_with(const DeviceCode& code, const std::optional<Target>& target) {
  std::int64_t count = 0;
  for (const auto& group : code) {
    count += !target || has(group.targets, *target) ? group.modules : 0;
  }
  return count;
}

/// A count follows a target that only some modules have.
std::string list_targets(const DeviceCode& code, const Targets& targets) {
  Strings words;
  const auto total = modules_with(code, std::nullopt);
  for (const auto& target : targets) {
    const auto count = modules_with(code, target);
    words.push_back(count == total ? target.text() : cat(target, " (", count, ")"));
  }
  return words.empty() ? "none" : join(words, ", ");
}

Table table_of(std::string title, const FileCode& file, int level) {
  const auto& code = file.code;
  const auto isa = newest_isa(code);
  Table table{.title = std::move(title), .level = level};
  table.rows = {
      {"Machine code", list_targets(code, machine_code_targets(code))},
      {"PTX", cat(list_targets(code, ptx_targets(code)), isa ? cat("; ISA ", *isa) : "")},
      {"Modules", cat(modules_with(code, std::nullopt), file.needs_device_link ? ", not yet device-linked" : "")}};
  if (!file.lto.empty()) {
    table.rows.push_back({"LTO IR", join(file.lto, ", ")});
  }
  return table;
}

Json code_to_json(std::string_view path, const FileCode& file) {
  auto counts = Json::object();
  for (const auto& targets : {machine_code_targets(file.code), ptx_targets(file.code)}) {
    for (const auto& target : targets) {
      counts[target.text()] = modules_with(file.code, target);
    }
  }
  return {{"path", path},
          {"sass", write_json(machine_code_targets(file.code))},
          {"ptx", write_json(ptx_targets(file.code))},
          {"ptx_isa", write_json(newest_isa(file.code))},
          {"lto", write_json(file.lto)},
          {"needs_device_link", file.needs_device_link},
          {"modules", modules_with(file.code, std::nullopt)},
          {"modules_by_target", counts}};
}

/// A name that was sold with several capabilities has them all.
std::vector<DescribedGpu> gpus_of(const Machine& machine) {
  return machine.snapshot.described[&Described::gpus].value_or({});
}

std::string how_it_runs(const Coverage& covered) {
  const auto how = covered.fit == Fit::ptx ? cat("as PTX ", *covered.target, ", which the driver compiles")
                                           : cat("as machine code ", *covered.target);
  return covered.usable() == covered.total ? how : cat(how, " (", covered.usable(), " of ", covered.total, " modules)");
}

Finding without_code_for(const InspectedFile& file, const std::string& gpu, const Version& capability,
                         const Coverage& covered) {
  const auto target = Target::for_capability(capability);
  const auto& code = file.scan.code.code;
  Finding finding{.id = "arch.no-kernel-image",
                  .status = covered.fit == Fit::perhaps ? Status::warn : Status::fail,
                  .subject = cat(file.path, " on ", gpu),
                  .message = cat(file_name(file.path), " has no code that runs on ", gpu, "."),
                  .evidence = {cat("machine code: ", list_targets(code, machine_code_targets(code))),
                               cat("PTX: ", list_targets(code, ptx_targets(code)))},
                  .fixes = {{cat("Get a build for ", target, ", or rebuild with -gencode arch=compute_", target.code(),
                                 ",code=", target)}},
                  .area = "gpu"};
  if (covered.fit == Fit::perhaps) {
    finding.message = cat(file_name(file.path), " has only ", *covered.target, " for ", gpu,
                          ", which a Jetson is promised to run only from CUDA 13.2.");
  } else if (covered.usable() > 0) {
    finding.evidence.push_back(cat("only ", covered.usable(), " of its ", covered.total, " modules would run"));
  }
  return finding;
}

/// Nothing if it runs.
std::optional<Finding> fault_on(const InspectedFile& file, const std::string& gpu, const Version& capability,
                                const Machine& machine) {
  const auto covered = coverage(file.scan.code.code, capability);
  if (covered.fit < Fit::ptx) {
    return without_code_for(file, gpu, capability, covered);
  }
  const auto known = machine.driver.cuda ? machine.matrix.ptx_isa(*machine.driver.cuda) : std::nullopt;
  if (covered.fit != Fit::ptx || !known || !covered.ptx_isa || *covered.ptx_isa <= *known) {
    return std::nullopt;
  }
  return Finding{
      .id = "driver.ptx-too-new",
      .subject = cat(file.path, " on ", gpu),
      .message = cat(file_name(file.path), " has only PTX ", *covered.ptx_isa, " for ", gpu,
                     ", and the driver compiles up to ", *known, "."),
      .fixes = {{cat("Rebuild with machine code for ", Target::for_capability(capability), ", or update the driver")}},
      .area = "gpu"};
}

void note_members(Report& report, const InspectedFile& file, const std::string& gpu, const Version& capability) {
  Strings names;
  for (const auto& member : file.scan.members) {
    if (!member.code.code.empty() && coverage(member.code.code, capability).fit == Fit::no) {
      names.push_back(member.name);
    }
  }
  if (!names.empty()) {
    report.findings.push_back({"arch.no-kernel-image",
                               Status::note,
                               cat(file.path, " on ", gpu),
                               cat("Some of its libraries have no code for ", gpu, "."),
                               names,
                               "",
                               {},
                               "gpu"});
  }
}

void judge_on(Report& report, const InspectedFile& file, const DescribedGpu& gpu, const Machine& machine) {
  std::vector<Finding> faults;
  std::string label;
  for (const auto& capability : gpu.capabilities) {
    const auto target = Target::for_capability(capability).text();
    label = gpu.name == target ? target : cat(gpu.name, " (", target, ")");
    if (auto fault = fault_on(file, label, capability, machine)) {
      faults.push_back(std::move(*fault));
    }
  }
  if (faults.empty() && !gpu.capabilities.empty()) {
    const auto& capability = gpu.capabilities.back();
    report.checks.push_back(
        {"gpu", Status::pass,
         cat(file_name(file.path), " runs on ", label, " ", how_it_runs(coverage(file.scan.code.code, capability)),
             file.scan.code.needs_device_link ? ", after a device link" : "")});
    note_members(report, file, label, capability);
  } else if (!faults.empty()) {
    auto& finding = report.findings.emplace_back(faults.front());
    if (faults.size() < gpu.capabilities.size()) {
      finding.status = Status::unknown;
      finding.evidence = {cat(gpu.name, " was sold with compute capabilities ", join(gpu.capabilities, ", "),
                              "; name one, as in --gpu sm_86")};
    }
    report.checks.push_back({"gpu", finding.status, cat(file_name(file.path), " on ", gpu.name)});
  }
}

}  // namespace

Report judge_files(const InspectedFiles& files, const Machine& machine) {
  Report report{.data_date = machine.matrix.date};
  const bool any_code =
      find_first(files, [](const InspectedFile& it) { return !it.scan.code.code.empty(); }) != nullptr;
  for (const auto& file : files) {
    if (file.scan.code.code.empty()) {
      report.findings.push_back(
          {.id = "arch.no-device-code",
           .status = any_code ? Status::note : Status::unknown,
           .subject = file.path,
           .message = cat(file_name(file.path), " holds no machine code or PTX."),
           .evidence = {file.scan.code.lto.empty()
                            ? "it may use another library's kernels, or compile its own at run time"
                            : "it holds LTO IR, which the device link turns into code"},
           .area = "gpu"});
      continue;
    }
    for (const auto& gpu : gpus_of(machine)) {
      judge_on(report, file, gpu, machine);
    }
  }
  report.sort_findings();
  return report;
}

Json files_to_json(const InspectedFiles& files, const Machine& machine) {
  constexpr std::array k_ways = {"no", "perhaps", "ptx", "sass"};
  auto list = Json::array();
  for (const auto& [path, scan] : files) {
    auto json = code_to_json(path, scan.code);
    json["format"] = scan.format;
    json["members"] = json["gpus"] = Json::array();
    for (const auto& member : scan.members) {
      json["members"].push_back(code_to_json(member.name, member.code));
    }
    for (const auto& gpu : gpus_of(machine)) {
      for (const auto& capability : gpu.capabilities) {
        const auto covered = coverage(scan.code.code, capability);
        json["gpus"].push_back({{"name", gpu.name},
                                {"capability", capability.text()},
                                {"runs", k_ways.at(static_cast<std::size_t>(covered.fit))},
                                {"target", write_json(covered.target)},
                                {"modules", covered.usable()}});
      }
    }
    list.push_back(std::move(json));
  }
  return list;
}

Tables file_tables(const InspectedFiles& files, bool members) {
  Tables tables;
  for (const auto& [path, scan] : files) {
    tables.push_back(table_of(cat(path, " (", scan.format, ")"), scan.code, 1));
    for (std::size_t i = 0; members && i < scan.members.size(); ++i) {
      tables.push_back(table_of(scan.members[i].name, scan.members[i].code, 2));
    }
  }
  return tables;
}

}  // namespace gpu_doctor
