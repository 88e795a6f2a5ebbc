#include "binary/zip.hpp"

#include <minizip/unzip.h>

#include <array>
#include <deque>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "platform/files.hpp"

namespace gpu_doctor {
namespace {

constexpr std::uint64_t k_block_size = k_mebibyte;
constexpr std::size_t k_blocks_kept = 24;
/// All unpacking, repeated passes included, may produce this many times the archive's size, plus the allowance.
constexpr std::uint64_t k_expansion_limit = 50;
constexpr std::uint64_t k_expansion_allowance = 256 * k_mebibyte;

/// Lets minizip read from Bytes.
struct Cursor {
  Bytes bytes;
  std::uint64_t position = 0;
  bool ran_out = false;  ///< minizip takes the missing end of a number for zeros

  zlib_filefunc64_def functions() {
    return {
        [](voidpf self, const void*, int) { return self; },
        [](voidpf self, voidpf, void* out, uLong size) { return static_cast<Cursor*>(self)->read(out, size); },
        nullptr,
        [](voidpf self, voidpf) -> ZPOS64_T { return static_cast<Cursor*>(self)->position; },
        [](voidpf self, voidpf, ZPOS64_T offset, int from) { return static_cast<Cursor*>(self)->seek(offset, from); },
        [](voidpf, voidpf) { return 0; },
        [](voidpf, voidpf) { return 0; },
        this};
  }

  uLong read(void* out, uLong size) {
    // An exception must not pass through C code; minizip reports the short read.
    const auto block = attempt([&] { return bytes.peek(position, size); }).value_or("");
    ran_out = ran_out || block.size() < size;
    position += block.copy(static_cast<char*>(out), block.size());
    return static_cast<uLong>(block.size());
  }

  long seek(std::uint64_t offset, int from) {
    position = offset + (from == ZLIB_FILEFUNC_SEEK_END ? bytes.size() : from == ZLIB_FILEFUNC_SEEK_CUR ? position : 0);
    return position <= bytes.size() ? 0 : -1;
  }
};

/// Random access to the current member. A deflate stream only runs forwards, so the latest blocks are kept, and a
/// step further back starts it again.
class Member {
 public:
  Member(unzFile zip, std::uint64_t size, std::uint64_t& budget) : m_zip(zip), m_size(size), m_budget(budget) {
    restart();
  }

  void read(std::uint64_t offset, std::string& buffer) {
    for (std::size_t done = 0; done < buffer.size();) {
      const auto at = offset + done;
      done += block(at / k_block_size).copy(&buffer[done], buffer.size() - done, at % k_block_size);
    }
  }

  void verify() {
    if (!m_verified && m_size > 0) {
      block((m_size - 1) / k_block_size);
    }
  }

 private:
  void restart() {
    if (unzOpenCurrentFile(m_zip) != UNZ_OK) {
      throw BadFile("cut or corrupt: it cannot be unpacked");
    }
    m_blocks.clear();
    m_next = 0;
  }

  const std::string& block(std::uint64_t index) {
    if (index < m_next - m_blocks.size()) {
      restart();
    }
    while (index >= m_next) {
      unpack_block();
    }
    return m_blocks[m_blocks.size() - (m_next - index)];
  }

  void unpack_block() {
    std::string block;
    if (m_blocks.size() == k_blocks_kept) {
      block = std::move(m_blocks.front());
      m_blocks.pop_front();
    }
    block.resize(std::min(k_block_size, m_size - m_next * k_block_size));
    if (block.size() > m_budget) {
      throw BadFile(cat("the archive unpacks to more than ", k_expansion_limit, " times its size; unzip it first"));
    }
    m_budget -= block.size();
    if (unzReadCurrentFile(m_zip, block.data(), static_cast<unsigned>(block.size())) != std::ssize(block)) {
      throw BadFile("cut or corrupt: it cannot be unpacked");
    }
    m_blocks.push_back(std::move(block));
    if (++m_next * k_block_size >= m_size) {
      if (unzCloseCurrentFile(m_zip) != UNZ_OK) {
        throw BadFile("cut or corrupt: its checksum is wrong");
      }
      m_verified = true;
    }
  }

  unzFile m_zip;
  std::uint64_t m_size;
  std::uint64_t& m_budget;
  std::deque<std::string> m_blocks;
  std::uint64_t m_next = 0;
  bool m_verified = false;
};

void visit_current(unzFile zip, std::uint64_t& budget, const std::function<void(const Part&)>& visit) {
  unz_file_info64 info{};
  std::array<char, 1024> name{};
  if (unzGetCurrentFileInfo64(zip, &info, name.data(), name.size() - 1, nullptr, 0, nullptr, 0) != UNZ_OK) {
    throw BadFile("cut or corrupt: the zip directory is not valid");
  }
  try {
    Member member(zip, info.uncompressed_size, budget);
    const auto read = [&](std::uint64_t offset, std::string& buffer) { member.read(offset, buffer); };
    visit({name.data(), Bytes(read, info.uncompressed_size)});
    member.verify();
  } catch (const BadFile& error) {
    throw BadFile(cat(printable(name.data()), ": ", error.what()));
  }
}

}  // namespace

void for_each_zip_member(const Bytes& zip, const std::function<void(const Part&)>& visit) {
  Cursor cursor{zip};
  auto functions = cursor.functions();
  const std::unique_ptr<void, int (*)(unzFile)> handle(unzOpen2_64("", &functions), unzClose);
  unz_global_info64 directory{};
  if (!handle || unzGetGlobalInfo64(handle.get(), &directory) != UNZ_OK || cursor.ran_out) {
    throw BadFile("cut or corrupt: the zip directory at its end is missing");
  }
  auto budget = zip.size() * k_expansion_limit + k_expansion_allowance;
  for (std::uint64_t index = 0; index < directory.number_entry; ++index) {
    if ((index == 0 ? unzGoToFirstFile(handle.get()) : unzGoToNextFile(handle.get())) != UNZ_OK) {
      throw BadFile("cut or corrupt: the zip directory is not valid");
    }
    visit_current(handle.get(), budget, visit);
  }
}

}  // namespace gpu_doctor
