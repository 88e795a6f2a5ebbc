#pragma once

#include "frameworks/install_command.hpp"
#include "judge/knowledge.hpp"
#include "report/report.hpp"

namespace gpu_doctor {

struct RecommendOptions {
  std::optional<Installer> installer;  ///< by default, the environment's
  bool allow_cpu = false;
};

/// The `recommendation` of the JSON report. Its version, variant and index are those of the first package.
struct Recommendation {
  struct Rejected {
    std::string package;
    std::string version;
    std::string variant;
    std::string id;
    std::string reason;

    static void fields(auto& self, auto&& visit) {
      visit("package", self.package);
      visit("version", self.version);
      visit("variant", self.variant);
      visit("id", self.id);
      visit("reason", self.reason);
    }
  };

  std::string version;
  std::string variant;
  std::string index_url;
  Strings packages;
  Strings argv;
  std::string command;     ///< `argv`, quoted for the machine's shell
  Strings uninstall_argv;  ///< to run first, if the environment holds something in the way
  std::string reason;
  std::vector<Rejected> rejected;

  static void fields(auto& self, auto&& visit) {
    visit("version", self.version);
    visit("variant", self.variant);
    visit("index_url", self.index_url);
    visit("packages", self.packages);
    visit("argv", self.argv);
    visit("command", self.command);
    visit("uninstall_argv", self.uninstall_argv);
    visit("reason", self.reason);
    visit("rejected", self.rejected);
  }
};

struct Advice {
  Report report;
  std::optional<Recommendation> recommendation;  ///< none where the verdict is fail or unknown
  Shell shell = Shell::posix;
};

/// What to install for the frameworks of `subject.request`. Of the GPUs and the driver, only what they are counts, and
/// not whether they work at the moment.
Advice recommend(const Knowledge& knowledge, Case subject, const RecommendOptions& options);

/// The smallest change of the machine or the request after which some build works. Nothing if no single change does.
std::optional<Fix> smallest_change(const Knowledge& knowledge, const Case& subject);

/// The builds for a case's frameworks.
Solution solve(const Knowledge& knowledge, const Case& subject);

}  // namespace gpu_doctor
