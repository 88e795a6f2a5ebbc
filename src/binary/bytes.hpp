#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/result.hpp"

namespace gpu_doctor {

/// A file that is unreadable, cut or corrupt. The readers of this folder throw it; `attempt` turns it into an Error.
class BadFile : public UsageError {
 public:
  using UsageError::UsageError;
};

template <class Read>
auto attempt(Read read) -> Result<decltype(read())> {
  try {
    return read();
  } catch (const BadFile& error) {
    return Error{error.what()};
  }
}

/// A range of a file that is read on demand. Every access is checked against its end; `what` names the part for the
/// message.
class Bytes {
 public:
  /// Fills the buffer from an offset, or throws.
  using Reader = std::function<void(std::uint64_t offset, std::string& buffer)>;
  static constexpr std::uint64_t k_read_limit = std::uint64_t{32} << 20U;

  Bytes(Reader reader, std::uint64_t size) : m_reader(std::make_shared<Reader>(std::move(reader))), m_size(size) {}
  /// Only a regular file, since a pipe or a device could block.
  static Bytes of_file(const std::string& path);
  static Bytes of_text(std::string bytes);

  std::uint64_t size() const { return m_size; }
  Bytes part(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  /// `size` may not pass k_read_limit.
  std::string read(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  /// Up to `size` bytes: fewer at the end.
  std::string peek(std::uint64_t offset, std::uint64_t size) const;
  /// The text up to a zero byte.
  std::string text_at(std::uint64_t offset, std::string_view what) const;

 private:
  void require(std::uint64_t offset, std::uint64_t size, std::string_view what) const;

  std::shared_ptr<Reader> m_reader;
  std::uint64_t m_start = 0;
  std::uint64_t m_size;
};

/// The unsigned number of `width` bytes at `offset` of a record that was read.
std::uint64_t number_at(std::string_view record, std::uint64_t offset, std::size_t width, bool big_endian = false);
/// The text up to a zero byte or the end, at `offset` of a table that was read.
std::string_view text_at(std::string_view table, std::uint64_t offset);

/// A named range of an ELF or COFF file, or a member of an archive.
struct Part {
  std::string name;
  Bytes bytes;
};

}  // namespace gpu_doctor
