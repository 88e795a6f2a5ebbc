#pragma once

#include "binary/bytes.hpp"
#include "compat/device_code.hpp"

namespace gpu_doctor {

constexpr std::string_view k_fatbin_magic = "\x50\xed\x55\xba";

/// The device code of one file.
struct FileCode {
  DeviceCode code;
  Targets lto;                     ///< intermediate code for the linker, which no driver runs
  bool needs_device_link = false;  ///< some of it was built with -rdc and is not linked yet
};

/// Adds the containers that fill `bytes`. Only their headers are read, which are never compressed.
void read_fatbins(const Bytes& bytes, FileCode& into);

/// add_modules, with a bound on what a hostile file can make us keep.
void add_module(FileCode& into, ModuleGroup group);

}  // namespace gpu_doctor
