#include "logs/signatures.hpp"

#include <catch2/catch.hpp>

#include "judge/knowledge.hpp"
#include "logs/reading.hpp"

namespace gpu_doctor::logs {
namespace {

/// Some text that a pattern matches.
std::string example_of(const Pattern& pattern) {
  const std::map<Hole, std::string> fillings = {
      {Hole::version, "1.2"}, {Hole::number, "7"},     {Hole::code, "7"}, {Hole::word, "x"},  {Hole::path, "x/"},
      {Hole::text, " x "},    {Hole::list, " sm_80 "}, {Hole::rest, ""},  {Hole::gap, " x "},
  };
  std::string text;
  for (const char key : pattern.keys) {
    const auto hole = static_cast<Hole>(key);
    text += !is_hole(key) ? std::string(1, key) : hole == Hole::word ? " x " : fillings.at(hole);
  }
  return text;
}

}  // namespace

TEST_CASE("every signature names known causes, and has a message that needs no hole it may lack", "[logs]") {
  const auto knowledge = Knowledge::built_in();
  const Signatures signatures;
  for (std::size_t row = 0; row < signatures.rows().size(); ++row) {
    const auto& signature = signatures.rows()[row];
    auto meanings = signature.cases;
    meanings.push_back(signature.meaning);
    for (const auto& meaning : meanings) {
      for (const auto& id : meaning.causes) {
        CAPTURE(signature.name, id);
        CHECK(knowledge.book.cause(id) != nullptr);
      }
    }
  }
  for (std::size_t index = 0; index < signatures.patterns().size(); ++index) {
    const auto& use = signatures.use_of(index);
    const auto& signature = signatures.rows()[use.row];
    const auto& pattern = signatures.patterns()[index];
    Values values;
    for (const auto& hole : use.error ? Strings{"error"} : pattern.holes) {
      values[hole] = "";
    }
    if (contains(pattern.keys, ".so") || contains(pattern.keys, ".dll")) {
      values["library"] = "";
    }
    if (!signature.meaning.causes.empty() && !fill_first(signature.meaning.message, values)) {
      FAIL_CHECK(signature.name << " has no message for " << example_of(pattern));
    }
  }
}

TEST_CASE("every wording of every signature can match", "[logs]") {
  const Signatures signatures;
  Strings unmatched;
  for (std::size_t index = 0; index < signatures.patterns().size(); ++index) {
    const auto text = example_of(signatures.patterns()[index]);
    bool is_found = false;
    signatures.matcher().search(text, 0, 1, [&](const Match& match) { is_found |= match.pattern == index; });
    if (!is_found) {
      unmatched.push_back(text);
    }
  }
  CHECK(unmatched == Strings{});
}

}  // namespace gpu_doctor::logs
