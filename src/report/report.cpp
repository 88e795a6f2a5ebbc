#include "report/report.hpp"

namespace gpu_doctor {

Status Report::verdict() const {
  auto worst = mildest;
  for (const auto& finding : findings) {
    worst = std::max(worst, finding.status);
  }
  return worst == Status::note ? Status::pass : worst;
}

void Report::sort_findings() {
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& left, const Finding& right) {
    return std::pair(left.caused_by.empty(), left.status) > std::pair(right.caused_by.empty(), right.status);
  });
}

}  // namespace gpu_doctor
