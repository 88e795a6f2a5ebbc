#include "base/json.hpp"

#include <nlohmann/json.hpp>

#include "base/embedded.hpp"
#include "base/result.hpp"
#include "base/text.hpp"

namespace gpu_doctor {
namespace {

/// Builds the document and enforces the limits as it goes. The library's own callback parser is quadratic in
/// long arrays.
class CheckedBuilder : public nlohmann::json_sax<Json> {
 public:
  CheckedBuilder(Json& root, std::string_view source) : m_slot(&root), m_source(source) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    auto& object = m_open.back()->get_ref<Json::object_t&>();
    const auto [entry, added] = object.emplace(name, nullptr);
    if (!added) {
      refuse(cat("the key \"", shorten(name, 80), "\" stands twice in one object"));
    }
    if (object.size() > k_json_width_limit) {
      refuse(cat("an object has more than ", k_json_width_limit, " keys"));
    }
    m_slot = &entry->second;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    refuse(cat("not valid JSON: ", shorten(after(error.what(), "] "), 200)));
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { throw UsageError(cat(m_source, ": ", cause)); }

  bool add(Json value) {
    constexpr std::size_t k_most_values = 2'000'000;
    if (++m_values > k_most_values) {
      refuse(cat("more than ", k_most_values, " values"));
    }
    if (!m_open.empty() && m_open.back()->is_array()) {
      m_slot = &m_open.back()->emplace_back();
    }
    *m_slot = std::move(value);
    return true;
  }

  bool open(Json container) {
    if (m_open.size() >= k_json_depth_limit) {
      refuse(cat("nested deeper than ", k_json_depth_limit, " levels"));
    }
    add(std::move(container));
    m_open.push_back(m_slot);
    return true;
  }

  bool close() {
    m_open.pop_back();
    return true;
  }

  Json* m_slot;
  std::vector<Json*> m_open;
  std::size_t m_values = 0;
  std::string_view m_source;
};

}  // namespace

Json parse_json(std::string_view text, std::string_view source) {
  if (trim(text).empty()) {
    throw UsageError(cat(source, ": the file is empty; expected JSON"));
  }
  Json json;
  CheckedBuilder builder(json, source);
  Json::sax_parse(text, &builder);
  return json;
}

Json embedded_json(std::string_view name) {
  return parse_json(embedded_file(name), name);
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gpu_doctor
