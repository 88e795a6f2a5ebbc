#include "engine/rule.hpp"

#include <set>

namespace gpu_doctor {

bool Rule::may_be_caused_by(std::string_view cause) const {
  return cause != id && find_first(caused_by, [&](std::string_view pattern) {
                          return pattern.ends_with('*') ? cause.starts_with(before(pattern, "*")) : cause == pattern;
                        }) != nullptr;
}

const Cause* RuleBook::cause(std::string_view id) const {
  return find_first(causes, [&](const Cause& it) { return it.id == id; });
}

Strings RuleBook::ids() const {
  Strings all;
  std::set<std::string_view> seen;
  const auto take = [&](const auto& rows) {
    for (const auto& row : rows) {
      if (seen.insert(row.id).second) {
        all.push_back(row.id);
      }
    }
  };
  take(causes);
  take(rules);
  return all;
}

void RuleBook::check_acyclic(const Place& place) const {
  std::map<std::string, std::set<std::string>> edges;
  const auto all = ids();
  for (const auto& rule : rules) {
    for (std::size_t i = 0; i < all.size() && !rule.caused_by.empty(); ++i) {
      if (rule.may_be_caused_by(all[i])) {
        edges[rule.id].insert(all[i]);
      }
    }
  }
  // Peel off the ids whose causes are all gone. What remains lies on a cycle or leads to one.
  const auto is_root = [&](const auto& entry) {
    return std::none_of(entry.second.begin(), entry.second.end(), [&](const auto& id) { return edges.contains(id); });
  };
  while (std::erase_if(edges, is_root) > 0) {
  }
  if (!edges.empty()) {
    place.refuse(cat("\"caused_by\" runs in a circle from ", edges.begin()->first));
  }
}

}  // namespace gpu_doctor
