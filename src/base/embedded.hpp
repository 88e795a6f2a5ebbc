#pragma once

#include <span>
#include <string_view>

namespace gpu_doctor {

/// A file of data/, rules/ or src/probes/kernels/, built into the program. A zero byte follows `text`.
struct EmbeddedFile {
  std::string_view name;  ///< relative to the repository, such as "data/releases.json"
  std::string_view text;
};

/// All embedded files, sorted by name.
std::span<const EmbeddedFile> embedded_files();

/// The text of one embedded file. An unknown name is a programming error, and throws.
std::string_view embedded_file(std::string_view name);

}  // namespace gpu_doctor
