#pragma once

#include "frameworks/search.hpp"

namespace gpu_doctor {

enum class Installer { pip, uv };

/// uv for an environment that uv made, which has no pip.
Installer usual_installer(const Machine& machine);

/// What to name on the command line for a pick: the framework, its companions, and any cuDNN to hold.
Strings packages_of(const Machine& machine, const Pick& pick);

/// The index that holds a pick's variant. Empty if it has none of its own.
std::string index_of(const Pick& pick);

/// The one command that installs all picks in the machine's environment.
Strings install_argv(const Machine& machine, const std::vector<Pick>& picks, Installer installer);

/// An installed package that stays and relies on the cuDNN of another CUDA major, which a pick would overwrite. Empty
/// if there is none.
std::string package_at_risk(const Machine& machine, const std::vector<Pick>& picks);

/// The command that first removes what would survive the install and spoil it: a package that fills the same folder,
/// another variant of the same version, or a damaged copy. Empty if there is none.
Strings uninstall_argv(const Machine& machine, const std::vector<Pick>& picks, Installer installer);

}  // namespace gpu_doctor
