#include "facts/snapshot.hpp"

#include "base/build_info.hpp"
#include "base/fields.hpp"

namespace gpu_doctor {

Json snapshot_to_json(const Snapshot& snapshot) {
  Json json = {{"snapshot_version", k_snapshot_format}, {"tool_version", tool_version()}};
  json.update(write_json(snapshot));
  return json;
}

Snapshot snapshot_from_json(const Json& json, std::string_view source) {
  const Place place(source);
  if (!json.is_object() || !json.contains("snapshot_version")) {
    place.refuse("not a snapshot: it has no \"snapshot_version\"; write one with `gpu-doctor snapshot`");
  }
  const auto format = read_json<int>(json["snapshot_version"], place.key("snapshot_version"));
  if (format < 1 || format > k_snapshot_format) {
    place.refuse(cat("snapshot format ", format, " is not known to gpu-doctor ", tool_version(), "; use a newer one"));
  }
  return read_json<Snapshot>(json, place);
}

template <class Part>
std::string part_to_text(const Part& part) {
  return dump_json(write_json(part), -1);
}

template <class Part>
Part part_from_text(std::string_view text) {
  return read_json<Part>(parse_json(text, "worker"), Place("worker"));
}

template std::string part_to_text(const Cuda&);
template std::string part_to_text(const Nvml&);
template std::string part_to_text(const OpenclRun&);
template std::string part_to_text(const Hardware&);
template Cuda part_from_text(std::string_view);
template Nvml part_from_text(std::string_view);
template OpenclRun part_from_text(std::string_view);
template Hardware part_from_text(std::string_view);

}  // namespace gpu_doctor
