#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

namespace gpu_doctor {

/// What must not leave the machine in a snapshot or a bug report.
struct Identity {
  std::string home;
  Strings users;
  std::string host;
  Strings secrets;  ///< the values of variables whose names say so

  /// Replaces the home folder by ~, names by USER and HOST, secrets by REDACTED, and cuts UUIDs to eight digits.
  std::string redact(std::string_view text) const;
  /// The same for every string and key.
  void redact_all(Json& json) const;
};

/// Whether a variable or macro of this name is likely to hold a secret.
bool names_a_secret(std::string_view name);

}  // namespace gpu_doctor
