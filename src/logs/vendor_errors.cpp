#include "logs/vendor_errors.hpp"

#include "base/fields.hpp"

namespace gpu_doctor {

std::string VendorError::text() const {
  const bool has_message = !messages.empty() && messages.front() != name;
  return cat(name, " (", code, has_message ? cat(": ", messages.front()) : "", ")");
}

std::vector<VendorError> load_vendor_errors() {
  constexpr std::string_view k_file = "data/errors.json";
  return read_json<std::vector<VendorError>>(embedded_json(k_file).at("errors"), Place(k_file, Place::Keys::strict));
}

const VendorError* find_vendor_error(const std::vector<VendorError>& errors, std::string_view api, std::int64_t code) {
  if (const auto* error = find_first(errors, [&](const auto& row) { return row.code == code && row.api == api; })) {
    return error;
  }
  return find_first(errors, [&](const auto& row) { return has(row.former_codes, code) && row.api == api; });
}

}  // namespace gpu_doctor
