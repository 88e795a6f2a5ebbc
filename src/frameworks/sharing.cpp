#include "frameworks/sharing.hpp"

namespace gpu_doctor {
namespace {

/// Whether the NVIDIA wheels that `owner` pins are ones that `other` accepts.
bool accepts_pins(const Offer& owner, const Offer& other) {
  const auto& pinned = *owner.build;
  const auto& build = *other.build;
  if (!pinned.pins_cuda || !build.bundles_cuda) {
    return true;
  }
  // The tables do not say which NCCL is pinned. TensorFlow asks for the libraries that it was built with or newer.
  return !build.pins_cuda && !build.nccl_min && !(pinned.outruns_toolkit && build.package.ends_with("[ctk]")) &&
         (!build.cudnn || pinned.cudnn->at_least(*build.cudnn)) &&
         (other.framework->name != "tensorflow" || pinned.cuda->at_least(*build.cuda));
}

std::string why_not_beside(const Offer& owner, const Offer& other) {
  const auto& one = *owner.build;
  const auto& two = *other.build;
  if (owner.framework == other.framework) {
    return &one == &two && owner.version == other.version ? "" : cat(other.label(), " is needed, not ", owner.label());
  }
  // Triton loads none of NVIDIA's libraries.
  if (owner.framework->name == "triton" || other.framework->name == "triton") {
    const auto* row = owner.framework->name == "torch" ? companions_of(owner.version) : nullptr;
    const bool fits = row == nullptr || (row->triton && row->triton->matches(other.version));
    return fits ? "" : cat(owner.label(), " does not use ", other.label());
  }
  if (!one.cuda || !two.cuda) {
    return "";
  }
  if ((*one.cuda)[0] != (*two.cuda)[0]) {
    return cat(owner.label(), " and ", other.label(), " are for different majors of CUDA");
  }
  const bool same_cudnn = !one.cudnn || !two.cudnn || (*one.cudnn)[0] == (*two.cudnn)[0];
  return same_cudnn && accepts_pins(owner, other)
             ? ""
             : cat(owner.label(), " and ", other.label(), " ask for different versions of NVIDIA's libraries");
}

}  // namespace

std::string why_not_together(const Offer& left, const Offer& right) {
  auto reason = why_not_beside(left, right);
  return reason.empty() ? why_not_beside(right, left) : reason;
}

}  // namespace gpu_doctor
