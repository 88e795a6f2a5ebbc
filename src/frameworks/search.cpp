#include "frameworks/search.hpp"

#include "frameworks/sharing.hpp"
#include "frameworks/subjects.hpp"

namespace gpu_doctor {
namespace {

/// Where the newest cuDNN has dropped one of the GPUs, and the build accepts the last that has not.
OptionalVersion cudnn_to_hold(const Machine& machine, const Offer& offer) {
  const auto& build = *offer.build;
  if (!build.cudnn || !build.bundles_cuda || build.pins_cuda || offer.framework->name == "torch") {
    return std::nullopt;
  }
  const auto gpus = gpus_in_use(machine);
  const auto* newest = cudnn_range(build.cudnn->prefix(1), *build.cuda);
  const CudnnRange* last = nullptr;
  for (const auto& row : framework_table("cudnn").cudnn) {
    const auto is_dropped = [&](const Gpu* gpu) { return gpu->capability && *gpu->capability < row.min_cc; };
    if (row.from[0] == (*build.cudnn)[0] && has(row.cuda, build.cuda->prefix(1)) && row.to.at_least(*build.cudnn) &&
        find_first(gpus, is_dropped) == nullptr) {
      last = &row;
    }
  }
  return last != nullptr && last != newest ? OptionalVersion(last->to) : std::nullopt;
}

class Search {
 public:
  Search(const Machine& machine, const Subject& root, Warnings warnings, const std::vector<Wish>& wishes,
         bool bundled_only)
      : m_machine(machine), m_root(root), m_platform(platform_of(machine)), m_warnings(warnings) {
    for (const auto& wish : wishes) {
      auto& list = m_lists.emplace_back(List{&wish});
      for (auto& offer : offers_for(*wish.framework, m_platform.name)) {
        if (wish.admits_version(offer.version) && wish.admits_variant(*offer.build) && !wish.wants_cpu() &&
            (!bundled_only || offer.build->bundles_cuda || offer.build->compiles)) {
          list.entries.push_back({std::move(offer)});
        }
      }
    }
  }

  Solution run() {
    // A wish that nothing meets is the whole story.
    auto* hopeless = find_first(m_lists, [&](List& list) { return !has_entry_for(list); });
    if (hopeless != nullptr) {
      return {{}, rejections(*hopeless, nullptr)};
    }
    const bool found = extend_path();
    Solution solution;
    for (std::size_t i = 0; i < (found ? m_lists.size() : 1); ++i) {
      extend(solution.rejected, rejections(m_lists[i], found ? m_path[i] : nullptr));
      if (found) {
        solution.picks.push_back({*m_lists[i].wish, m_path[i]->offer, cudnn_to_hold(m_machine, m_path[i]->offer)});
      }
    }
    return solution;
  }

 private:
  struct Entry {
    Offer offer;
    std::vector<Offer> brings;  ///< itself and what it pins; empty until it is judged
    std::optional<Rejection> fault;
    std::string clash;
  };

  struct List {
    const Wish* wish;
    std::vector<Entry> entries;
  };

  static std::vector<Rejection> rejections(const List& list, const Entry* picked) {
    std::vector<Rejection> result;
    for (const auto& entry : list.entries) {
      if (&entry == picked) {
        break;
      }
      result.push_back(entry.fault.value_or(Rejection{entry.offer, "framework.conflict", cat(entry.clash, ".")}));
    }
    return result;
  }

  std::optional<Rejection> fault_by_rules(const Offer& offer, const Subjects& subjects) const {
    auto needs = m_machine.needs;
    add_once(needs.needs, "framework");
    auto evaluation = evaluate(*m_machine.book, subjects, needs, {});
    // A driver can be changed and a GPU cannot, so the GPU is the better reason.
    std::stable_partition(evaluation.matches.begin(), evaluation.matches.end(),
                          [](const Match& it) { return !it.rule->id.starts_with("driver."); });
    for (const auto& match : evaluation.matches) {
      const bool is_grave =
          m_warnings == Warnings::refused || std::max(match.rule->severity, match.status) > Status::warn;
      // No choice of build cures a variable.
      const bool by_variable =
          match.rule->id.starts_with("environment.") || match.rule->may_be_caused_by("environment.jit-forced");
      if (match.status > Status::note && is_grave && !by_variable) {
        return Rejection{offer, match.rule->id, match.rule->message.fill(*match.subject)};
      }
    }
    if (!evaluation.doubts.empty()) {
      return Rejection{offer, evaluation.doubts.front().ids.front(), cat(evaluation.doubts.front().reason, "."), true};
    }
    return std::nullopt;
  }

  bool works(const Wish& wish, Entry& entry) const {
    const auto& offer = entry.offer;
    if (!entry.brings.empty() || entry.fault) {
      return !entry.fault;
    }
    if (const auto why = why_not_installable(offer, m_platform); !why.empty()) {
      entry.fault = {offer, "framework.unavailable", cat(offer.label(), " ", why, ".")};
    } else if (!wish.admits_companions(*offer.build)) {
      entry.fault = {offer, "framework.companion-mismatch",
                     cat(offer.label(), " has no ", join(offer.build->lacks, " or "), ".")};
    } else {
      Subjects subjects;
      for (auto& choice : choose_offer(m_machine, wish, offer)) {
        choice.held_cudnn = choice.brought_by == nullptr ? cudnn_to_hold(m_machine, offer) : std::nullopt;
        add_choice_subjects(subjects, m_root, m_machine, choice, 0);
        entry.brings.push_back(choice.offer.value_or(offer));
      }
      entry.fault = fault_by_rules(offer, subjects);
    }
    return !entry.fault;
  }

  /// Whether it works, and beside all that is picked so far.
  bool fits(const Wish& wish, Entry& entry) const {
    if (!works(wish, entry)) {
      return false;
    }
    for (const auto* picked : m_path) {
      for (const auto& left : picked->brings) {
        for (const auto& right : entry.brings) {
          if (auto why = why_not_together(right, left); !why.empty()) {
            entry.clash = std::move(why);
            return false;
          }
        }
      }
    }
    return true;
  }

  bool has_entry_for(List& list) const {
    return find_first(list.entries, [&](Entry& it) { return fits(*list.wish, it); }) != nullptr;
  }

  /// Depth-first, so that the first success is the best. Looking ahead keeps the dead ends short.
  bool extend_path() {
    const auto depth = m_path.size();
    if (depth == m_lists.size()) {
      return true;
    }
    for (auto& entry : m_lists[depth].entries) {
      if (!fits(*m_lists[depth].wish, entry)) {
        continue;
      }
      m_path.push_back(&entry);
      auto later = std::span(m_lists).subspan(depth + 1);
      const auto* blocked = find_first(later, [&](List& list) { return !has_entry_for(list); });
      if (blocked == nullptr && extend_path()) {
        return true;
      }
      m_path.pop_back();
      entry.clash = cat("No working build of ", blocked != nullptr ? blocked->wish->text() : "the other packages",
                        " can share an environment with ", entry.offer.label());
    }
    return false;
  }

  const Machine& m_machine;
  const Subject& m_root;
  Platform m_platform;
  Warnings m_warnings;
  std::vector<List> m_lists;
  std::vector<const Entry*> m_path;
};

}  // namespace

Solution find_builds(const Machine& machine, const Subject& root, const std::vector<Wish>& wishes, Warnings warnings) {
  // An older release of one package is a smaller price than a toolkit for another.
  if (wishes.size() > 1) {
    if (auto solution = Search(machine, root, warnings, wishes, true).run(); !solution.picks.empty()) {
      return solution;
    }
  }
  return Search(machine, root, warnings, wishes, false).run();
}

std::vector<Pick> find_cpu_builds(const Machine& machine, const std::vector<Wish>& wishes) {
  const auto platform = platform_of(machine);
  std::vector<Pick> picks;
  for (const auto& wish : wishes) {
    // CPU builds come out with the CUDA builds, also for systems that have none of those.
    auto offers = offers_for(*wish.framework, platform.name);
    offers = offers.empty() ? offers_for(*wish.framework, "linux-x86_64") : offers;
    const auto* offer = find_first(offers, [&](const Offer& it) {
      return wish.admits_version(it.version) && why_not_installable(it, platform).empty();
    });
    if (offer == nullptr || wish.framework->cpu_package.empty()) {
      return {};
    }
    picks.push_back({wish, *offer, std::nullopt, true});
  }
  return picks;
}

void apply_picks(Case& subject, const std::vector<Pick>& picks) {
  auto& specs = subject.request.frameworks;
  auto& python = subject.snapshot.python;
  python = python ? python : Python();
  for (const auto& pick : picks) {
    const auto replace = [&](std::string_view name) {
      std::erase_if(specs, [&](const std::string& text) { return Spec::parse(text).framework->name == name; });
      std::erase_if(python->frameworks, [&](const InstalledFramework& it) { return it.name == name; });
    };
    replace(pick.offer.framework->name);
    replace(pick.offer.build->torch ? "torch" : "");
    if (pick.held_cudnn) {
      const auto name = cat("nvidia-cudnn-cu", (*pick.offer.build->cuda)[0]);
      python->distributions.insert(python->distributions.begin(), {name, pick.held_cudnn->text()});
    }
  }
  for (const auto& pick : picks) {
    specs.push_back(pick.offer.spec());
  }
}

}  // namespace gpu_doctor
