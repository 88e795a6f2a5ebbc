#pragma once

#include "facts/python.hpp"
#include "facts/request.hpp"
#include "probes/context.hpp"

namespace gpu_doctor {

/// Reads the request's Python environment, and the frameworks that it names: all of them, if it names no purpose. With
/// `deep` it also imports each and runs an operation. Absent without a Python. Throws a UsageError if `request.python`
/// leads to none.
Fact<Python> probe_python(const Request& request, const ProbeContext& context, bool deep);

}  // namespace gpu_doctor
