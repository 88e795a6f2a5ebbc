#pragma once

// What POSIX systems do differently about processes that leave their process group.

namespace gpu_doctor {

/// Makes orphaned descendants children of this process, where the system can.
void adopt_orphans();
/// Kills every remaining child, with what each leaves behind.
void kill_orphans();
/// Asks the system to kill this process when its parent dies, where it can.
void die_with_parent();

}  // namespace gpu_doctor
