#include "cli/input.hpp"

#include <nlohmann/json.hpp>

#include "base/path.hpp"
#include "base/unicode.hpp"
#include "report/bug_report.hpp"

namespace gpu_doctor {
namespace {

Strings files_under(const std::string& path, const Strings& endings) {
  if (!is_folder(path)) {
    return {path};
  }
  const auto names = list_folder(path);
  if (!names) {
    throw UsageError(cat(path, ": ", names.error().message));
  }
  Strings files;
  for (const auto& name : *names) {
    if (!name.starts_with('.') &&
        find_first(endings, [&](const std::string& it) { return lower(name).ends_with(it); }) != nullptr) {
      files.push_back(join_path(path, name));
    }
  }
  return files;
}

}  // namespace

std::string read_input(const std::string& path, std::size_t limit) {
  const auto bytes = path == "-" ? read_stream(stdin, limit) : read_file(path, limit);
  if (!bytes) {
    throw UsageError(cat(path, ": ", bytes.error().message));
  }
  return decode_file(*bytes);
}

Knowledge load_knowledge(const Options& options) {
  auto knowledge = Knowledge::built_in();
  for (const auto& path : options.rules) {
    const auto files = files_under(path, {".json"});
    if (files.empty()) {
      throw UsageError(cat("--rules '", path, "': the folder has no .json file"));
    }
    for (const auto& file : files) {
      knowledge.add(parse_json(read_input(file, k_rules_limit), file), file);
    }
  }
  const auto ids = options.ignored.empty() ? Strings() : knowledge.book.ids();
  for (const auto& id : options.ignored) {
    if (!has(ids, id)) {
      throw UsageError(
          cat("--ignore '", shorten(id, 80), "': no such finding; the nearest are ", join(nearest(id, ids, 3), ", ")));
    }
  }
  return knowledge;
}

Snapshot read_snapshot(const std::string& path) {
  const auto text = read_input(path, k_snapshot_limit);
  return snapshot_from_json(parse_snapshot_text(text, path), path);
}

Strings snapshot_files(const Strings& paths) {
  Strings files;
  for (const auto& path : paths) {
    extend(files, files_under(path, {".json", ".md"}));
  }
  return files;
}

}  // namespace gpu_doctor
