#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/result.hpp"
#include "base/text.hpp"

// What the operating system says about itself and the user.

namespace gpu_doctor {

std::string cpu_name();
std::string kernel_release();
std::string host_name();
std::string user_name();
std::string home_folder();
bool is_administrator();
/// Of the running C library, if that is glibc.
std::optional<std::string> glibc_version();
/// None when unlimited.
std::optional<std::int64_t> address_space_limit();
std::map<std::string, std::string> all_variables();

/// Opens a device for reading and writing, and closes it again.
Result<Done> try_device(const std::string& path);
/// The name of the group that owns a file, or else its number.
std::string owning_group(const std::string& path);

}  // namespace gpu_doctor
