#pragma once

#include "binary/bytes.hpp"

namespace gpu_doctor {

constexpr std::string_view k_zip_magic = "PK\3\4";

/// Visits the files of a zip archive, such as a wheel, and verifies their checksums. A member is unpacked as it is
/// read, in bounded memory and without a temporary file, and is valid only during its visit.
void for_each_zip_member(const Bytes& zip, const std::function<void(const Part&)>& visit);

}  // namespace gpu_doctor
