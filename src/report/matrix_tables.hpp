#pragma once

#include "compat/matrix.hpp"
#include "facts/snapshot.hpp"
#include "report/table.hpp"

namespace gpu_doctor {

/// What `matrix` is narrowed to. Each part may be empty.
struct MatrixFilter {
  OptionalVersion cuda;
  std::vector<Version> capabilities;
  Fact<Compiler> compiler;
};

/// The rows that bear on the filter.
Matrix narrow(const Matrix& matrix, const MatrixFilter& filter);

/// `whole` supplies what the narrowed rows refer to.
Tables matrix_tables(const Matrix& narrowed, const Matrix& whole, bool verbose);

}  // namespace gpu_doctor
