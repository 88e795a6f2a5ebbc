#pragma once

#include <string>

namespace gpu_doctor {

/// How a sequence of vendor calls went.
struct Outcome {
  std::string call;    ///< the call that returned an error; empty if none did
  int code = 0;        ///< what it returned
  bool wrong = false;  ///< every call succeeded, and the values differ from the host's
  std::string detail;  ///< a build log, or the first wrong value

  bool passed() const { return call.empty() && !wrong; }

  static void fields(auto& self, auto&& visit) {
    visit("call", self.call);
    visit("code", self.code);
    visit("wrong", self.wrong);
    visit("detail", self.detail);
  }
};

/// A worker that did not finish.
struct Interruption {
  bool hung = false;   ///< it missed its deadline; otherwise it died or exited
  std::string call;    ///< the call that it had announced
  std::string ending;  ///< "was killed by signal 11 (Segmentation fault)"

  static void fields(auto& self, auto&& visit) {
    visit("hung", self.hung);
    visit("call", self.call);
    visit("ending", self.ending);
  }
};

}  // namespace gpu_doctor
