#include "report/matrix_tables.hpp"

namespace gpu_doctor {
namespace {

/// An unverified figure is marked with a question mark.
std::string cell(const OptionalVersion& value, const Provenance& row, std::string_view field) {
  return value ? cat(*value, row.doubts(field) ? "?" : "") : "";
}

std::string span_text(const std::string& from, const std::string& to) {
  return from == to ? to : from.empty() ? cat("up to ", to) : to.empty() ? cat("from ", from) : cat(from, " to ", to);
}

std::string accepted_text(const HostRange* row) {
  if (row == nullptr || row->refused) {
    return row == nullptr ? "" : "none";
  }
  const auto oldest = row->guide_min ? cell(row->guide_min, *row, "guide_min") : cell(row->gate_min, *row, "gate_min");
  return span_text(oldest,
                   row->gate_max ? cell(row->gate_max, *row, "gate_max") : cell(row->guide_max, *row, "guide_max"));
}

bool accepts_compiler(const HostRange* row, const Version& version) {
  if (row == nullptr || row->refused) {
    return false;
  }
  const auto newest = row->gate_max ? row->gate_max : row->guide_max;
  return (!newest || version.at_most(*newest)) && (!row->gate_min || version.at_least(*row->gate_min));
}

template <class Row, class Cells>
void add_table(Tables& tables, Table table, const std::vector<Row>& rows, bool verbose, Cells cells) {
  table.header.insert(table.header.end(), verbose ? 1 : 0, "sources");
  for (const auto& row : rows) {
    table.rows.push_back(cells(row));
    table.rows.back().insert(table.rows.back().end(), verbose ? 1 : 0, join(row.sources, " "));
  }
  tables.insert(tables.end(), rows.empty() ? 0 : 1, table);
}

}  // namespace

Matrix narrow(const Matrix& matrix, const MatrixFilter& filter) {
  auto kept = matrix;
  const auto& host = filter.compiler;
  const auto* named = filter.cuda && filter.cuda->size() > 2 ? matrix.release(*filter.cuda) : nullptr;
  std::erase_if(kept.releases, [&](const Release& row) {
    const bool has_gpus = std::all_of(filter.capabilities.begin(), filter.capabilities.end(),
                                      [&](const Version& it) { return has(row.targets, it); });
    return !has_gpus || (filter.cuda && !row.release.matches(named != nullptr ? named->release : *filter.cuda)) ||
           (host && !accepts_compiler(matrix.host_range(*host->family, row.release), *host->version));
  });
  if (!filter.cuda && filter.capabilities.empty() && !host) {
    return kept;
  }
  const auto any_release = [&](auto holds) { return find_first(kept.releases, holds) != nullptr; };
  const bool by_gpu = !filter.capabilities.empty();
  std::erase_if(kept.architectures, [&](const Architecture& row) {
    return by_gpu ? !has(filter.capabilities, row.capability)
                  : !filter.cuda || !any_release([&](const Release& it) { return has(it.targets, row.capability); });
  });
  std::erase_if(kept.host_compilers, [&](const HostRange& row) {
    return (host ? !host->family.is(row.family) : !filter.cuda) || !any_release([&](const Release& it) {
             return it.release.at_least(row.cuda_from) && it.release.at_most(row.cuda_to);
           });
  });
  std::erase_if(kept.drivers, [&](const DriverBranch& row) {
    const bool serves_gpus =
        std::all_of(kept.architectures.begin(), kept.architectures.end(), [&](const Architecture& it) {
          return row.branch.at_least(it.first_driver.value_or(Version{0})) &&
                 row.branch.at_most(it.last_driver.value_or(row.branch));
        });
    return (by_gpu ? !serves_gpus : !filter.cuda) ||
           (filter.cuda && !row.cuda.at_least(filter.cuda->prefix((*filter.cuda)[0] >= 11 ? 1 : 2)));
  });
  std::erase_if(kept.forward_compat,
                [&](const ForwardCompat& row) { return !filter.cuda || !row.cuda.matches(*filter.cuda); });
  std::erase_if(kept.msvc, [&](const MsvcRelease& row) {
    return !host || !host->family.is("msvc") || !row.version.matches(*host->version);
  });
  std::erase_if(kept.clang_cuda, [&](const ClangCuda& row) {
    return !host || !host->family.is("clang") || !row.clang.matches(*host->version);
  });
  std::erase_if(kept.standards, [&](const StandardFloor& row) { return !host || !host->family.is(row.family); });
  std::erase_if(kept.gpus, [&](const GpuModel& row) { return !has(filter.capabilities, row.capability); });
  std::erase_if(kept.pci_ranges, [&](const PciRange& row) { return !has(filter.capabilities, row.capability); });
  kept.compiler_releases.clear();
  kept.packages.clear();
  return kept;
}

Tables matrix_tables(const Matrix& narrowed, const Matrix& whole, bool verbose) {
  Tables tables;
  add_table(tables,
            {"CUDA releases (? marks a figure that no source confirms)",
             {"CUDA", "nvcc", "Linux driver", "Windows", "gcc", "clang", "MSVC", "C++", "targets"}},
            narrowed.releases, verbose, [&](const Release& row) -> Strings {
              const auto hosts = [&](const char* family) {
                return accepted_text(whole.host_range(family, row.release));
              };
              const auto [lowest, highest] = std::minmax_element(row.targets.begin(), row.targets.end());
              return {row.release.text(),
                      cell(row.nvcc, row, "nvcc"),
                      cell(row.driver_floor(false), row, ""),
                      cell(row.driver_floor(true), row, ""),
                      hosts("gcc"),
                      hosts("clang"),
                      hosts("msvc"),
                      row.standards.empty() ? "" : row.standards.back(),
                      row.targets.empty() ? "" : span_text(lowest->text(), highest->text())};
            });
  add_table(tables,
            {"GPU architectures", {"target", "architecture", "CUDA", "driver", "a form", "f form", "open module"}},
            narrowed.architectures, verbose, [](const Architecture& row) -> Strings {
              return {Target::for_capability(row.capability).text(),
                      cat(row.name, row.tegra ? " (Tegra)" : ""),
                      span_text(row.first_cuda.text(), cell(row.last_cuda, row, "last_cuda")),
                      span_text(cell(row.first_driver, row, "first_driver"), cell(row.last_driver, row, "last_driver")),
                      cell(row.a_from, row, ""),
                      cell(row.f_from, row, ""),
                      row.open_module.value_or("")};
            });
  add_table(tables, {"Host compilers", {"compiler", "CUDA", "versions"}}, narrowed.host_compilers, verbose,
            [](const HostRange& row) -> Strings {
              return {row.family, span_text(row.cuda_from.text(), row.cuda_to.text()), accepted_text(&row)};
            });
  add_table(tables, {"C++ standards", {"standard", "compiler", "oldest"}}, narrowed.standards, verbose,
            [](const StandardFloor& row) -> Strings {
              return {cat("C++", row.standard), row.family, cell(row.oldest, row, "oldest")};
            });
  add_table(tables, {"Driver branches", {"branch", "newest CUDA", "kind", "end of life"}}, narrowed.drivers, verbose,
            [](const DriverBranch& row) -> Strings {
              return {cat('R', row.branch), cell(row.cuda, row, "cuda"), row.kind, row.end_of_life.value_or("")};
            });
  add_table(tables, {"Forward compatibility, for data-centre GPUs", {"package", "on driver branches"}},
            narrowed.forward_compat, verbose, [](const ForwardCompat& row) -> Strings {
              return {row.package, join(row.branches, " ")};
            });
  add_table(tables, {"Visual Studio", {"MSVC", "year", "release", "toolset", "its library needs CUDA"}}, narrowed.msvc,
            verbose, [](const MsvcRelease& row) -> Strings {
              return {row.version.text(), row.year, row.studio, cat(row.platform_toolset, ' ', row.toolset),
                      cell(row.stl_min_cuda, row, "")};
            });
  add_table(tables, {"clang as the CUDA compiler", {"clang", "CUDA in full", "in part", "highest target"}},
            narrowed.clang_cuda, verbose, [](const ClangCuda& row) -> Strings {
              return {row.clang.text(), cell(row.newest_full, row, "newest_full"),
                      cell(row.newest_partial, row, "newest_partial"), row.highest_target.text()};
            });
  if (narrowed.releases.empty()) {
    tables.insert(tables.begin(), {cat("No CUDA release in the data of ", whole.date, " fits all of that.")});
  }
  return tables;
}

}  // namespace gpu_doctor
