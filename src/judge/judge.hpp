#pragma once

#include "facts/snapshot.hpp"
#include "judge/knowledge.hpp"
#include "report/report.hpp"

namespace gpu_doctor {

/// Spares are further selections, for a caller that can try them.
enum class WithFixes { no, yes, and_spares };

/// The whole diagnosis of one case. It reads nothing but its arguments.
Report judge(const Knowledge& knowledge, const Case& subject, const Strings& ignored = {},
             WithFixes fixes = WithFixes::yes);

/// Whether the case holds any fact that bears on what must work.
bool can_be_judged(const Knowledge& knowledge, const Case& subject);

/// The overview's line for an id: its cause's, or else one by its prefix.
std::string area_of(const RuleBook& book, std::string_view id);

}  // namespace gpu_doctor
