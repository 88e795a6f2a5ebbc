#include "support/scratch.hpp"

#include <catch2/catch.hpp>
#include <filesystem>

#include "base/path.hpp"

namespace gpu_doctor::test {

namespace fs = std::filesystem;

Scratch::Scratch() : m_folder(std::move(*TemporaryFolder::create())) {}

std::string Scratch::path(std::string_view relative) const {
  return relative.empty() ? m_folder.path() : join_path(m_folder.path(), relative);
}

std::string Scratch::folder(std::string_view relative) const {
  fs::create_directories(path(relative));
  return path(relative);
}

std::string Scratch::file(std::string_view relative, std::string_view bytes) const {
  folder(parent_path(relative));
  REQUIRE(write_file(path(relative), bytes));
  return path(relative);
}

std::string Scratch::script(std::string_view relative, std::string_view body) const {
  fs::permissions(file(relative, cat("#!/bin/sh\n", body, '\n')), fs::perms::owner_all);
  return path(relative);
}

std::string Scratch::link(std::string_view relative, const std::string& target) const {
  folder(parent_path(relative));
  fs::remove(path(relative));
  fs::create_symlink(target, path(relative));
  return path(relative);
}

void Scratch::remove(std::string_view relative) const {
  fs::remove_all(path(relative));
}

bool skipped(bool missing, std::string_view why) {
  if (missing) {
    WARN("SKIPPED: " << why);
  }
  return missing;
}

}  // namespace gpu_doctor::test
