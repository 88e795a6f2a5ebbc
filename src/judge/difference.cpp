#include "judge/difference.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "base/result.hpp"
#include "judge/description.hpp"

namespace gpu_doctor {
namespace {

/// Keys whose values drift on a healthy machine, or only say which of two equal machines this is.
constexpr std::array<std::string_view, 21> k_drifting = {"label",
                                                         "tool_version",
                                                         "temperature_celsius",
                                                         "power_milliwatts",
                                                         "free_bytes",
                                                         "processes",
                                                         "throttle_reasons",
                                                         "pcie_generation",
                                                         "pcie_width",
                                                         "corrected_errors",
                                                         "suspends",
                                                         "SLURM_JOB_ID",
                                                         "uuid",
                                                         "CL_DEVICE_UUID_KHR",
                                                         "output",
                                                         "device_rate",
                                                         "upload_rate",
                                                         "download_rate",
                                                         "peer_rate",
                                                         "tested_bytes",
                                                         "CL_DEVICE_GLOBAL_MEM_SIZE"};

struct Leaf {
  Json::json_pointer pointer;
  const Json* before;
  const Json* after;
};

void collect_leaves(const Json* before, const Json* after, const Json::json_pointer& at, std::vector<Leaf>& leaves) {
  const auto holds_records = [](const Json& it) { return it.is_array() && !it.empty() && it.front().is_object(); };
  if (before != nullptr && after != nullptr && before->is_object() && after->is_object()) {
    auto keys = *before;
    keys.update(*after);
    for (const auto& entry : keys.items()) {
      const auto member = [&](const Json* it) { return it->contains(entry.key()) ? &(*it)[entry.key()] : nullptr; };
      // What else is installed is looked for only when a fix needs it.
      const bool one_sided =
          entry.key().starts_with("installed_") && (member(before) == nullptr || member(after) == nullptr);
      if (!has(k_drifting, entry.key()) && !one_sided) {
        collect_leaves(member(before), member(after), at / entry.key(), leaves);
      }
    }
  } else if (before != nullptr && after != nullptr && holds_records(*before) && holds_records(*after)) {
    for (std::size_t i = 0; i < std::max(before->size(), after->size()); ++i) {
      collect_leaves(i < before->size() ? &(*before)[i] : nullptr, i < after->size() ? &(*after)[i] : nullptr, at / i,
                     leaves);
    }
  } else if (before == nullptr || after == nullptr || *before != *after) {
    leaves.push_back({at, before, after});
  }
}

std::string leaf_text(const Json* value) {
  if (value == nullptr || value->is_null()) {
    return value == nullptr ? "(not there)" : "(none)";
  }
  return value->is_string() ? cat('"', shorten(value->get<std::string>(), 200), '"')
                            : shorten(dump_json(*value, -1), 100);
}

using Messages = std::map<std::string, std::string>;

Messages problems_of(const Report& report) {
  Messages messages;
  for (const auto& finding : report.findings) {
    if (finding.status > Status::note && finding.caused_by.empty()) {
      messages.emplace(finding.id, cat(status_name(finding.status), ": ", finding.message));
    }
  }
  return messages;
}

Report judge_snapshot(const Knowledge& knowledge, const Snapshot& snapshot) {
  return judge(knowledge, replay_case(knowledge.matrix, snapshot, {}), {}, WithFixes::no);
}

/// Whether a snapshot's findings change when this one fact is taken from the other snapshot.
bool decides(const Knowledge& knowledge, Json json, const Messages& problems, const Json::json_pointer& pointer,
             const Json* value) {
  auto& parent = json[pointer.parent_pointer()];
  if (value != nullptr) {
    json[pointer] = *value;
  } else if (parent.is_object()) {
    parent.erase(pointer.back());
  } else {
    parent.erase(parent.size() - 1);
  }
  try {
    return problems_of(judge_snapshot(knowledge, snapshot_from_json(json, ""))) != problems;
  } catch (const UsageError&) {
    return false;  // half of a list is no snapshot
  }
}

}  // namespace

Difference compare_snapshots(const Knowledge& knowledge, const Snapshot& before, const Snapshot& after) {
  const std::array reports = {judge_snapshot(knowledge, before), judge_snapshot(knowledge, after)};
  const std::array problems = {problems_of(reports[0]), problems_of(reports[1])};
  Difference difference{reports[0].verdict(), reports[1].verdict()};
  auto either = problems[0];
  either.insert(problems[1].begin(), problems[1].end());
  for (const auto& entry : either) {
    const auto text = [&](const Messages& it) { return it.contains(entry.first) ? it.at(entry.first) : "(none)"; };
    if (text(problems[0]) != text(problems[1])) {
      difference.findings.push_back({entry.first, text(problems[0]), text(problems[1]), true});
    }
  }
  const std::array json = {snapshot_to_json(before), snapshot_to_json(after)};
  std::vector<Leaf> leaves;
  collect_leaves(&json[0], &json[1], Json::json_pointer(), leaves);
  constexpr std::size_t k_most_to_try = 400;
  for (const auto& leaf : leaves) {
    const auto path = leaf.pointer.to_string();
    const bool worth_trying =
        !difference.findings.empty() && !contains(path, "/attributes/") && difference.facts.size() < k_most_to_try;
    difference.facts.push_back({replace_all(replace_all(path.substr(1), "/", "."), "~1", "/"), leaf_text(leaf.before),
                                leaf_text(leaf.after),
                                worth_trying && (decides(knowledge, json[1], problems[1], leaf.pointer, leaf.before) ||
                                                 decides(knowledge, json[0], problems[0], leaf.pointer, leaf.after))});
  }
  std::stable_partition(difference.facts.begin(), difference.facts.end(),
                        [](const Change& it) { return it.affects_verdict; });
  return difference;
}

}  // namespace gpu_doctor
