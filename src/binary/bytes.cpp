#include "binary/bytes.hpp"

#include <filesystem>
#include <fstream>

#include "base/text.hpp"
#include "platform/files.hpp"

namespace gpu_doctor {

Bytes Bytes::of_file(const std::string& path) {
  if (exists(path) && !is_file(path)) {
    throw BadFile(is_folder(path) ? "it is a folder, not a file" : "it is not a regular file");
  }
  const auto file = std::make_shared<std::filebuf>();
  // Headers lie far apart, so a buffer would only copy what nobody reads.
  file->pubsetbuf(nullptr, 0);
  const std::filesystem::path native(std::u8string(path.begin(), path.end()));
  if (file->open(native, std::ios::in | std::ios::binary) == nullptr) {
    throw BadFile(last_file_error().message);
  }
  const auto read = [file](std::uint64_t offset, std::string& buffer) {
    std::istream stream(file.get());
    if (!stream.seekg(static_cast<std::streamoff>(offset)).read(buffer.data(), std::ssize(buffer))) {
      throw BadFile(cat("reading failed at byte ", offset));
    }
  };
  return {read, file_size(path).value_or(0)};
}

Bytes Bytes::of_text(std::string bytes) {
  const auto size = bytes.size();
  return {[bytes = std::move(bytes)](std::uint64_t offset, std::string& buffer) {
            bytes.copy(buffer.data(), buffer.size(), static_cast<std::size_t>(offset));
          },
          size};
}

void Bytes::require(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  if (offset > m_size || size > m_size - offset) {
    throw BadFile(cat("cut or corrupt: ", what, " needs ", size, " bytes at offset ", offset, " of ", m_size));
  }
}

Bytes Bytes::part(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  require(offset, size, what);
  auto result = *this;
  result.m_start += offset;
  result.m_size = size;
  return result;
}

std::string Bytes::read(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  require(offset, size, what);
  if (size > k_read_limit) {
    throw BadFile(cat(what, " is larger than the limit of ", format_bytes(k_read_limit)));
  }
  std::string buffer(static_cast<std::size_t>(size), '\0');
  if (size > 0) {
    (*m_reader)(m_start + offset, buffer);
  }
  return buffer;
}

std::string Bytes::peek(std::uint64_t offset, std::uint64_t size) const {
  return offset < m_size ? read(offset, std::min(size, m_size - offset), "a block") : "";
}

std::string Bytes::text_at(std::uint64_t offset, std::string_view what) const {
  // TensorFlow's RUNPATH is over 30,000 characters long.
  for (std::uint64_t size = 256; size <= k_mebibyte; size *= 16) {
    const auto text = peek(offset, size);
    if (const auto end = text.find('\0'); end != std::string::npos) {
      return text.substr(0, end);
    }
  }
  throw BadFile(cat("cut or corrupt: ", what, " at offset ", offset, " has no end"));
}

std::uint64_t number_at(std::string_view record, std::uint64_t offset, std::size_t width, bool big_endian) {
  if (offset > record.size() || width > record.size() - offset) {
    throw BadFile("cut or corrupt: a header is too short");
  }
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < width; ++i) {
    const auto position = static_cast<std::size_t>(offset) + (big_endian ? i : width - 1 - i);
    number = number << 8U | static_cast<unsigned char>(record[position]);
  }
  return number;
}

std::string_view text_at(std::string_view table, std::uint64_t offset) {
  if (offset > table.size()) {
    throw BadFile("cut or corrupt: a name lies outside its table");
  }
  constexpr std::size_t k_longest_name = 4096;
  const auto text = table.substr(static_cast<std::size_t>(offset), k_longest_name);
  return text.substr(0, text.find('\0'));
}

}  // namespace gpu_doctor
