#include "engine/subject.hpp"

namespace gpu_doctor {

std::string scalar_text(const Scalar& scalar) {
  return std::visit(
      []<class T>(const T& value) -> std::string {
        if constexpr (std::same_as<T, bool>) {
          return value ? "yes" : "no";
        } else if constexpr (std::same_as<T, Strings>) {
          return value.empty() ? "none" : join(value, ", ");
        } else {
          return cat(value);
        }
      },
      scalar);
}

void Subject::set(std::string_view path, bool value) {
  set(path, Fact<bool>(value));
}

void Subject::set(std::string_view path, const std::string& text) {
  set(path, text.empty() ? Absent{} : Fact<std::string>(text));
}

void Subject::store(std::string_view path, Value value) {
  m_values.insert_or_assign(path, std::move(value));
}

const Value* Subject::find(std::string_view path) const {
  const auto found = m_values.find(path);
  return found != m_values.end() ? &found->second : parent != nullptr ? parent->find(path) : nullptr;
}

Strings Subject::paths() const {
  auto all = parent == nullptr ? Strings() : parent->paths();
  for (const auto& entry : m_values) {
    add_once(all, std::string(entry.first));
  }
  std::sort(all.begin(), all.end());
  return all;
}

Subject& add_subject(Subjects& subjects, std::string kind, std::string name, const Subject* parent, std::size_t index) {
  auto& subject = subjects.emplace_back();
  subject.kind = std::move(kind);
  subject.name = std::move(name);
  subject.parent = parent;
  subject.index = index;
  return subject;
}

}  // namespace gpu_doctor
