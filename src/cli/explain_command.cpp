#include <cstdio>

#include "cli/commands.hpp"
#include "cli/examine.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "judge/judge.hpp"
#include "logs/explanation.hpp"
#include "logs/origin.hpp"
#include "platform/files.hpp"
#include "platform/terminal.hpp"

namespace gpu_doctor {
namespace {

constexpr std::uint64_t k_log_limit = 1024 * k_mebibyte;
// A rotated log can start with a hole, but /dev/zero never ends.
constexpr std::uint64_t k_zeros_limit = 64 * k_mebibyte;

[[noreturn]] void refuse_size(std::string_view name) {
  throw UsageError(cat(name, ": larger than the limit of ", format_bytes(k_log_limit), " for a log"));
}

std::vector<logs::Hit> scan(const logs::Signatures& signatures, std::FILE* stream, std::string_view name) {
  logs::LogScanner scanner(signatures);
  std::string block(k_mebibyte / 16, '\0');
  std::uint64_t size = 0;
  std::uint64_t zeros = 0;
  while (const auto count = std::fread(block.data(), 1, block.size(), stream)) {
    const std::string_view bytes(block.data(), count);
    size += count;
    zeros = count == block.size() && bytes.find_first_not_of('\0') == std::string_view::npos ? zeros + count : 0;
    if (size > k_log_limit) {
      refuse_size(name);
    }
    if (zeros > k_zeros_limit) {
      throw UsageError(cat(name, ": not a log, since it holds over ", format_bytes(k_zeros_limit), " of zero bytes"));
    }
    scanner.feed(zeros == 0 ? bytes : "");
  }
  if (std::ferror(stream) != 0) {
    throw UsageError(cat(name, ": ", last_file_error().message));
  }
  return scanner.finish();
}

std::vector<logs::Hit> scan_operand(const logs::Signatures& signatures, const Strings& operands) {
  if (operands.empty() || operands.front() == "-") {
    if (is_terminal(stdin)) {
      std::fputs("Paste the log, then end it with Ctrl-D (Ctrl-Z and Enter on Windows).\n", stderr);
    }
    return scan(signatures, stdin, "standard input");
  }
  const auto& path = operands.front();
  const auto file = open_file(path, "r");
  if (!file) {
    throw UsageError(cat(path, ": ", file.error().message));
  }
  if (file_size(path).value_or(0) > k_log_limit) {
    refuse_size(path);
  }
  return scan(signatures, file->get(), path);
}

/// The report, with the help of the machine that the options allow.
Report explain_with_machine(Options options, const Knowledge& knowledge, const logs::LogReading& reading) {
  options.request = logs::request_for(reading);
  // Only a build needs its trial: every fault that stops CUDA from starting shows without a kernel.
  options.quick = !has(options.request.purposes, "build");
  const auto use = [&](const Case& subject, const Report& judged, std::string name) {
    const logs::Examined machine{subject.snapshot, judged, std::move(name)};
    return logs::explain(knowledge, reading, &machine);
  };
  const auto plan = plan_from(options, knowledge.matrix);
  if (!options.from.empty()) {
    auto subject = obtain_case(options, knowledge.matrix, plan);
    logs::keep_installed_frameworks(subject);
    return use(subject, judge(knowledge, subject), "the snapshot's machine");
  }
  if (!options.log_only && logs::is_open(reading)) {
    auto subject = examine(options, knowledge.matrix, plan);
    logs::keep_installed_frameworks(subject);
    const auto judged = judge_and_try_fixes(options, knowledge, plan, subject);
    return use(subject, judged, "this machine");
  }
  if (options.description.names_hardware()) {
    auto subject = describe_case(knowledge.matrix, options.description, options.request);
    logs::keep_installed_frameworks(subject);
    return use(subject, judge(knowledge, subject), "the described machine");
  }
  return logs::explain(knowledge, reading);
}

}  // namespace

int run_explain(const Options& options) {
  if (options.operands.size() > 1) {
    throw UsageError(cat("explain reads one log, and was given ", options.operands.size()));
  }
  const auto knowledge = load_knowledge(options);
  const logs::Signatures signatures;
  const auto reading = logs::read_hits(scan_operand(signatures, options.operands), knowledge.matrix);
  return emit_report(options, explain_with_machine(options, knowledge, reading));
}

}  // namespace gpu_doctor
