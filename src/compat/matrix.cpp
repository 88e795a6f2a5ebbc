#include "compat/matrix.hpp"

namespace gpu_doctor {
namespace {

/// The matching row with the highest key; among equals the last, so that a project's own row wins.
template <class Row, class Matches, class Key>
const Row* highest(const std::vector<Row>& rows, Matches matches, Key key) {
  const Row* best = nullptr;
  for (const auto& row : rows) {
    if (matches(row) && (best == nullptr || key(row) >= key(*best))) {
      best = &row;
    }
  }
  return best;
}

template <class Row, class Matches>
const Row* last(const std::vector<Row>& rows, Matches matches) {
  return highest(rows, matches, [](const Row& /*row*/) { return 0; });
}

const Version& release_of(const Release& row) {
  return row.release;
}

}  // namespace

OptionalVersion Release::driver_floor(bool windows) const {
  for (const auto& floor : {windows ? windows_floor : linux_floor, windows ? windows_driver : linux_driver}) {
    if (floor) {
      return floor;
    }
  }
  return driver_branch;
}

const Release* Matrix::release(const Version& version) const {
  const auto wanted = version.prefix(3);
  const auto newest = [&](auto matches) { return highest(releases, matches, release_of); };
  if (const auto* row = newest([&](const Release& it) { return it.release.matches(wanted); })) {
    return row;
  }
  const auto same_minor = [&](const Release& it) { return it.release.prefix(2).matches(wanted); };
  constexpr int k_lowest_build = 10;
  if (wanted[2] < k_lowest_build) {
    return newest(same_minor);
  }
  const auto* built = newest([&](const Release& it) { return same_minor(it) && it.nvcc && *it.nvcc <= wanted; });
  return built != nullptr ? built : find_first(releases, same_minor);
}

const HostRange* Matrix::host_range(std::string_view family, const Version& release) const {
  return last(host_compilers, [&](const HostRange& row) {
    return row.family == family && release.at_least(row.cuda_from) && release.at_most(row.cuda_to);
  });
}

const Architecture* Matrix::architecture(const Version& capability) const {
  return last(architectures, [&](const Architecture& row) { return row.capability == capability; });
}

const DriverBranch* Matrix::branch(const Version& driver) const {
  constexpr int k_branch_spacing = 5;
  const auto number = [](const DriverBranch& row) { return row.branch[0]; };
  const auto* newest = highest(
      drivers, [](const DriverBranch& /*row*/) { return true; }, number);
  if (newest == nullptr || driver[0] >= number(*newest) + k_branch_spacing) {
    return nullptr;
  }
  return highest(
      drivers,
      [&](const DriverBranch& row) {
        return row.kind == "jetson" ? number(row) == driver[0] : number(row) <= driver[0];
      },
      number);
}

const MsvcRelease* Matrix::msvc_release(const Version& version) const {
  return last(msvc, [&](const MsvcRelease& row) { return row.version.matches(version); });
}

OptionalVersion Matrix::ptx_isa(const Version& cuda) const {
  const auto* row = highest(
      releases, [&](const Release& it) { return it.release.at_most(cuda.prefix(2)); }, release_of);
  return row == nullptr ? std::nullopt : row->ptx_isa;
}

Unknown Matrix::gap(std::string_view what) const {
  return {cat(what, " is not in gpu-doctor's data of ", date)};
}

}  // namespace gpu_doctor
