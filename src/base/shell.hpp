#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace gpu_doctor {

enum class Shell { posix, powershell };

/// One word that the shell reads back as exactly `word`, quoted only if it must be.
std::string quote(std::string_view word, Shell shell = Shell::posix);

/// A command to paste.
std::string command_line(const Strings& argv, Shell shell = Shell::posix);

/// The command that sets an environment variable, or removes it when there is no value.
std::string set_variable(std::string_view name, const std::optional<std::string>& value, Shell shell);

/// Splits at blanks, honouring quotes. A backslash escapes only a blank or a quote, so Windows paths survive.
/// Nothing is expanded. No result means an unclosed quote.
std::optional<Strings> split_words(std::string_view text);

}  // namespace gpu_doctor
