#include "binary/loader_cache.hpp"

#include "binary/bytes.hpp"

// The layout is that of glibc's sysdeps/generic/dl-cache.h.

namespace gpu_doctor {

LoaderCache parse_loader_cache(std::string_view bytes) {
  // Before glibc 2.32, a table in an older format comes first.
  if (bytes.starts_with("ld.so-1.7.0")) {
    const auto end = (16 + number_at(bytes, 12, 4) * 12 + 7) / 8 * 8;
    bytes.remove_prefix(std::min<std::size_t>(end, bytes.size()));
  }
  if (!bytes.starts_with("glibc-ld.so.cache1.1")) {
    throw BadFile("it is not a loader cache of glibc");
  }
  LoaderCache cache;
  const auto count = number_at(bytes, 20, 4);
  std::uint64_t total = 0;
  for (std::uint64_t index = 0; index < count; ++index) {
    const auto at = 48 + index * 24;
    const auto name = text_at(bytes, number_at(bytes, at + 4, 4));
    const auto path = text_at(bytes, number_at(bytes, at + 8, 4));
    total += name.size() + path.size();
    if (total > Bytes::k_read_limit) {
      throw BadFile(cat("its names are larger than the limit of ", format_bytes(Bytes::k_read_limit)));
    }
    cache[std::string(name)].emplace_back(path);
  }
  return cache;
}

}  // namespace gpu_doctor
