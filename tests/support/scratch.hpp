#pragma once

#include <string>

#include "platform/files.hpp"

namespace gpu_doctor::test {

/// A temporary file tree. Each member creates the folders that it needs, and returns the absolute path.
class Scratch {
 public:
  Scratch();

  std::string path(std::string_view relative = "") const;
  std::string folder(std::string_view relative) const;
  std::string file(std::string_view relative, std::string_view bytes = "") const;
  /// An executable shell script with this body.
  std::string script(std::string_view relative, std::string_view body) const;
  std::string link(std::string_view relative, const std::string& target) const;
  void remove(std::string_view relative) const;

 private:
  TemporaryFolder m_folder;
};

/// Prints that a test is skipped, and why, if `missing`. Use as `if (skipped(...)) { return; }`.
bool skipped(bool missing, std::string_view why);

}  // namespace gpu_doctor::test
