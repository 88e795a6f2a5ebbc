#include "base/fields.hpp"
#include "compat/matrix.hpp"

namespace gpu_doctor {

Strings Matrix::table_names() {
  Strings names;
  const Matrix matrix;
  fields(matrix, [&](const char* name, const auto& /*table*/) { names.emplace_back(name); });
  return names;
}

Matrix Matrix::built_in() {
  Matrix matrix;
  for (const auto& table : table_names()) {
    const auto name = cat("data/", table, ".json");
    matrix.add(embedded_json(name), Place(name, Place::Keys::strict));
  }
  return matrix;
}

void Matrix::add(const Json& json, const Place& place) {
  fields(*this, [&](std::string_view name, auto& table) {
    if (const auto rows = json.find(name); rows != json.end()) {
      read_json(*rows, table, place.key(name));
    }
  });
  const auto need = [&](std::string_view table, std::initializer_list<const char*> keys) {
    const auto rows = json.find(table);
    for (std::size_t i = 0; rows != json.end() && i < rows->size(); ++i) {
      for (const char* key : keys) {
        if (!(*rows)[i].contains(key)) {
          place.key(table).index(i).refuse(cat("the key \"", key, "\" is missing"));
        }
      }
    }
  };
  need("releases", {"release", "targets"});
  need("host_compilers", {"family", "cuda_from", "cuda_to"});
  need("architectures", {"capability", "first_cuda"});
  need("drivers", {"branch", "cuda"});
  need("gpus", {"name", "capability"});
  need("msvc", {"version", "toolset"});
  need("standards", {"standard", "family", "oldest"});
}

Json Matrix::to_json() const {
  return write_json(*this);
}

}  // namespace gpu_doctor
