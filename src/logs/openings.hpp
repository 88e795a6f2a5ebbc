#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gpu_doctor::logs {

/// The first characters of many patterns, as a table of states. It rules out nearly every place in a log cheaply.
class Openings {
 public:
  Openings();

  /// `keys` are those of a Pattern.
  void add(std::string_view keys);

  /// The places in `text[from, to)`, in order, where a word or a sign starts that may open a pattern.
  std::vector<std::size_t> find(std::string_view text, std::size_t from, std::size_t to) const;

 private:
  std::uint16_t add_state();
  std::size_t run(std::string_view text) const;

  std::vector<std::uint16_t> m_next;  ///< by state and column
};

}  // namespace gpu_doctor::logs
