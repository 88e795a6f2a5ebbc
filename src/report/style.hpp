#pragma once

#include "base/text.hpp"
#include "engine/status.hpp"

namespace gpu_doctor {

enum class Format { text, json, markdown, junit, github };

/// How text is shown on a terminal.
struct Style {
  bool color = false;
  bool verbose = false;

  // Each of these also makes `text` safe to print.
  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }
  std::string accent(std::string_view text) const { return paint("1;36", text); }
  std::string of(Status status, std::string_view text) const;

 private:
  std::string paint(std::string_view code, std::string_view text) const;
};

/// ✓, ✗, ! and so on.
std::string_view status_mark(Status status);

/// "OpenCL" for "opencl".
std::string area_title(std::string_view area);

/// `text` and the blanks that make it `width` characters wide.
std::string padded(std::string_view text, std::size_t width);

/// One line of Markdown in which nothing is markup.
std::string markdown_text(std::string_view text);

/// A fenced block that nothing in `text` can close.
std::string markdown_block(std::string_view text, std::string_view language, std::string_view indent = "");

}  // namespace gpu_doctor
