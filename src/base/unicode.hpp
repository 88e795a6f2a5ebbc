#pragma once

#include <string>
#include <string_view>

namespace gpu_doctor {

enum class Encoding { utf8, utf16_little, utf16_big };

/// Removes a byte order mark from the front of `bytes`, and returns what it announced. Without one, that is UTF-8.
Encoding take_byte_order_mark(std::string_view& bytes);

/// Valid UTF-8, with U+FFFD for whatever is not valid in `encoding`.
std::string to_utf8(std::string_view bytes, Encoding encoding = Encoding::utf8);

/// The text of a file as people save it.
std::string decode_file(std::string_view bytes);

/// One line that is safe on a terminal: control characters are spelt out as \n or \x1b.
std::string printable(std::string_view text);

/// The number of characters in UTF-8 text.
std::size_t text_width(std::string_view text);

}  // namespace gpu_doctor
