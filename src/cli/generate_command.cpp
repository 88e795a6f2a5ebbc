// The man page and the shell completions, from the tables of commands and options.
#include "base/build_info.hpp"
#include "base/shell.hpp"
#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "cli/option_table.hpp"
#include "cli/output.hpp"
#include "compat/matrix.hpp"

namespace gpu_doctor {
namespace {

std::string roff(std::string_view text) {
  return cat("\\&", replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq"));
}

std::string man_page() {
  auto page = cat(".TH GPU\\-DOCTOR 1 ", Matrix::built_in().date, " \"gpu-doctor ", tool_version(), "\"\n.SH NAME\n",
                  "gpu\\-doctor \\- say whether this machine can build and run GPU code, and what to fix\n",
                  ".SH SYNOPSIS\n.B gpu\\-doctor\n.RI [ COMMAND \"] [\" OPTIONS ]\n.SH COMMANDS\n");
  std::string examples;
  for (const auto& command : command_table()) {
    page += cat(".TP\n\\fB", roff(command.name), "\\fR ", roff(command.operands), '\n', roff(command.summary), '\n');
    for (const auto line : lines(command.examples)) {
      examples += cat(roff(cat("gpu-doctor ", line)), '\n');
    }
  }
  page += ".SH OPTIONS\n";
  for (const auto& row : option_table()) {
    page += cat(".TP\n\\fB", roff(cat(row.letter != 0 ? cat('-', row.letter, ", ") : "", "--", row.name)), "\\fR ",
                roff(row.value), '\n', roff(row.help), '\n');
    page += row.commands.empty() ? "" : cat('(', join(split(row.commands, " "), ", "), ")\n");
  }
  page += ".SH EXIT STATUS\n";
  for (const auto& row : exit_code_table().rows) {
    page += cat(".TP\n", row[0], '\n', roff(row[1]), '\n');
  }
  return cat(page, ".SH EXAMPLES\n.nf\n", examples, ".fi\n");
}

std::string command_words() {
  Strings names;
  for (const auto& command : command_table()) {
    names.emplace_back(command.name);
  }
  return join(names, " ");
}

std::string option_words(std::string_view command) {
  Strings names;
  for (const auto& row : option_table()) {
    names.insert(names.end(), row.serves(command) ? 1 : 0, cat("--", row.name));
  }
  return join(names, " ");
}

/// The body that bash and zsh share: it sets `offer` from `previous`, `command` and `current`.
std::string offer_script() {
  std::string script = "  case $previous in\n";
  for (const auto& row : option_table()) {
    script += row.value.empty() ? "" : cat("    --", row.name, ") offer=", quote(row.choices), " ;;\n");
  }
  script += "    *) case $current:$command in\n";
  for (const auto& command : command_table()) {
    script += cat("      -*:", command.name, ") offer=", quote(option_words(command.name)), " ;;\n");
  }
  return cat(script, "      -*) offer=", quote(option_words("check")), " ;;\n      *:) offer=", quote(command_words()),
             " ;;\n    esac ;;\n  esac\n");
}

std::string bash_completion() {
  return cat(
      "_gpu_doctor() {\n  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} command='' "
      "offer=''\n",
      "  [ \"$COMP_CWORD\" -gt 1 ] && command=${COMP_WORDS[1]}\n", offer_script(),
      "  COMPREPLY=($(compgen -W \"$offer\" -- \"$current\"))\n}\ncomplete -o default -F _gpu_doctor gpu-doctor\n");
}

std::string zsh_completion() {
  return cat(
      "#compdef gpu-doctor\n  local current=${words[CURRENT]} previous=${words[CURRENT-1]} command='' offer=''\n",
      "  (( CURRENT > 2 )) && command=${words[2]}\n", offer_script(),
      "  if [[ -n $offer ]]; then compadd -- ${=offer}; else _files; fi\n");
}

std::string fish_completion() {
  std::string script;
  for (const auto& command : command_table()) {
    script += cat("complete -c gpu-doctor -n __fish_use_subcommand -f -a ", command.name, " -d ",
                  quote(command.summary), '\n');
  }
  for (const auto& row : option_table()) {
    const auto where =
        cat("__fish_seen_subcommand_from ", row.commands, row.serves("check") ? "; or __fish_use_subcommand" : "");
    script += cat("complete -c gpu-doctor -l ", row.name, row.commands.empty() ? "" : cat(" -n ", quote(where)),
                  row.value.empty()     ? ""
                  : row.choices.empty() ? " -r"
                                        : cat(" -x -a ", quote(row.choices)),
                  " -d ", quote(row.help), '\n');
  }
  return script;
}

std::string powershell_completion() {
  std::string offers;
  for (const auto& row : option_table()) {
    offers += row.value.empty() ? "" : cat("    '--", row.name, "' = '", row.choices, "'\n");
  }
  for (const auto& command : command_table()) {
    offers += cat("    '", command.name, "' = '", option_words(command.name), "'\n");
  }
  return cat(
      "Register-ArgumentCompleter -Native -CommandName gpu-doctor -ScriptBlock {\n  param($current, $line, $cursor)\n  "
      "$offers = @{\n",
      offers, "  }\n",
      "  $done = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { \"$_\" "
      "})\n",
      "  $offer = if ($done[-1] -like '--*' -and $offers.ContainsKey($done[-1])) { $offers[$done[-1]] }\n",
      "    elseif ($done.Count -gt 1 -and $done[1] -notlike '-*') { $offers[$done[1]] }\n",
      "    elseif ($current -like '-*') { $offers['check'] } else { '", command_words(), "' }\n",
      "  \"$offer\".Split(' ') | Where-Object { $_ -and $_.StartsWith($current) }\n}\n");
}

}  // namespace

int run_generate(const Options& options) {
  const std::map<std::string, std::string (*)()> kinds = {{"man", man_page},
                                                          {"bash", bash_completion},
                                                          {"zsh", zsh_completion},
                                                          {"fish", fish_completion},
                                                          {"powershell", powershell_completion}};
  const auto kind = options.operands.size() == 1 ? kinds.find(lower(options.operands.front())) : kinds.end();
  if (kind == kinds.end()) {
    throw UsageError("generate takes one of man, bash, zsh, fish and powershell");
  }
  emit(options, [&](Format /*format*/, const Style& /*style*/) { return kind->second(); });
  return k_exit_pass;
}

}  // namespace gpu_doctor
