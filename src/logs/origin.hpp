#pragma once

#include "facts/snapshot.hpp"
#include "logs/reading.hpp"

// What a log says of the job and the machine that wrote it.

namespace gpu_doctor::logs {

/// What to ask of a machine to choose between the causes that the log leaves open.
Request request_for(const LogReading& reading);

/// Drops the frameworks that are not installed from a case. What pip would bring did not write the log.
void keep_installed_frameworks(Case& subject);

/// The build that the log describes, as `query` would take it. Nothing if it names no toolkit that can be read.
std::optional<Case> described_case(const Values& values, const Matrix& matrix);

/// Whether the log names the host compiler by its major version alone.
bool is_host_vague(const Values& values);

/// How the log plainly differs from this machine, if it does.
std::optional<std::string> why_elsewhere(const Values& facts, const Snapshot& snapshot, const Matrix& matrix);

}  // namespace gpu_doctor::logs
