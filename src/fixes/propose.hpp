#pragma once

#include <set>

#include "fixes/fix_kinds.hpp"
#include "judge/knowledge.hpp"

namespace gpu_doctor {

/// Works out the fixes for the findings of one case. Its arguments must outlive it.
class FixProposer {
 public:
  FixProposer(const Knowledge& knowledge, const Case& subject, const Machine& machine)
      : m_knowledge(knowledge), m_case(subject), m_machine(machine) {}

  /// In the rule's order. Of each kind, the first candidate under which the rules pass.
  std::vector<Fix> fixes_for(const Match& match);

 private:
  /// Each rule that counts against the case, as its id and its subject's kind and place.
  using Faults = std::set<std::tuple<std::string, std::string, std::string>>;

  Faults faults_of(const Case& subject) const;
  bool cures(const Candidate& candidate, const Match& match);

  const Knowledge& m_knowledge;
  const Case& m_case;
  const Machine& m_machine;
  std::optional<Faults> m_before;
};

}  // namespace gpu_doctor
