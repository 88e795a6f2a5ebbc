#pragma once

#include "binary/fatbin.hpp"

namespace gpu_doctor {

/// What a file holds, and for a wheel what each of its libraries does.
struct Scan {
  struct Member {
    std::string name;
    FileCode code;
  };

  std::string format;  ///< "ELF", "PE", "COFF", "archive", "fatbin", "cubin", "PTX" or "zip"
  FileCode code;
  std::vector<Member> members;  ///< only those with device code
};

/// Finds the device code in a file of any supported format. Anything else is an error.
Result<Scan> scan_bytes(const Bytes& bytes);
Result<Scan> scan_file(const std::string& path);

}  // namespace gpu_doctor
