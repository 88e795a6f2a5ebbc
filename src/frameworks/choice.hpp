#pragma once

#include "facts/python.hpp"
#include "frameworks/offer.hpp"
#include "judge/machine.hpp"

namespace gpu_doctor {

/// The copy of one framework that is judged: the installed one, else what pip would bring.
struct Choice {
  Wish wish;
  bool is_requested = true;
  const Framework* brought_by = nullptr;  ///< the framework that pins it
  const InstalledFramework* installed = nullptr;
  /// What pip would bring. For an installed copy, its row, which fills in what its files do not say.
  std::optional<Offer> offer;
  /// Plain `pip install` brings none of the table's builds, so `offer` is the project's documented install.
  bool is_stand_in = false;
  OptionalVersion held_cudnn;  ///< the older cuDNN that it is to be installed with
  Fact<std::string> unavailable = Absent{};

  std::string_view name() const { return wish.framework->name; }
  /// Null without an offer.
  const FrameworkBuild* build() const { return offer ? offer->build : nullptr; }
  std::string label() const;
  Fact<Version> version() const;
  Fact<bool> has_cuda() const;
  /// Absent for a build without CUDA.
  Fact<Version> cuda() const;
};

/// The requested frameworks, those that they pin, and then the other installed ones.
std::vector<Choice> choose_frameworks(const Machine& machine);

/// `offer`, and the torch that it pins, if any.
std::vector<Choice> choose_offer(const Machine& machine, const Wish& wish, const Offer& offer);

/// The environment, unless the request is about another version of Python. Null if there is none.
const Python* python_of(const Machine& machine);
Platform platform_of(const Machine& machine);

/// The GPUs that a framework would get.
std::vector<const Gpu*> gpus_in_use(const Machine& machine);

}  // namespace gpu_doctor
