#include "platform/process.hpp"

namespace gpu_doctor {

Deadline deadline_in(double seconds) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

}  // namespace gpu_doctor
