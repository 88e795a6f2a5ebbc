#pragma once

#include "binary/bytes.hpp"

namespace gpu_doctor {

constexpr std::string_view k_archive_magic = "!<arch>\n";

/// Visits the members of a static library in GNU, BSD or Microsoft form, without its tables of symbols and names.
void for_each_archive_member(const Bytes& archive, const std::function<void(const Part&)>& visit);

}  // namespace gpu_doctor
