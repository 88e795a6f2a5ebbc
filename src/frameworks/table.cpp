#include "frameworks/table.hpp"

#include <mutex>

#include "base/fields.hpp"

namespace gpu_doctor {

const FrameworkTable& framework_table(std::string_view name) {
  static std::mutex mutex;
  static std::map<std::string, FrameworkTable> tables;
  const std::lock_guard lock(mutex);
  const auto file = cat("data/frameworks/", name, ".json");
  if (!tables.contains(file)) {
    tables[file] = read_json<FrameworkTable>(embedded_json(file), Place(file, Place::Keys::strict));
  }
  return tables[file];
}

const Companions* companions_of(const Version& torch) {
  return find_first(framework_table("torch").companions, [&](const Companions& row) { return row.torch == torch; });
}

const CudnnRange* cudnn_range(const Version& cudnn, const Version& cuda) {
  const CudnnRange* newest = nullptr;
  for (const auto& row : framework_table("cudnn").cudnn) {
    // The floor only ever rose, so a release past the table has at least that of its major's last row.
    if (has(row.cuda, cuda.prefix(1)) && row.from[0] == cudnn[0] && cudnn.at_least(row.from)) {
      newest = &row;
    }
  }
  return newest;
}

}  // namespace gpu_doctor
