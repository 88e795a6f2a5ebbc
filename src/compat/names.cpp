#include "compat/names.hpp"

#include <array>

namespace gpu_doctor {
namespace {

struct Spelling {
  std::string_view word;
  std::string_view family;
};

/// The first word that the text holds decides, so longer spellings come before their parts.
constexpr std::array<Spelling, 22> k_spellings{{
    {"apple", "apple-clang"}, {"grace", "grace-clang"}, {"armclang", "armclang"}, {"clang", "clang"},
    {"llvm", "clang"},        {"nvc++", "nvc++"},       {"nvhpc", "nvc++"},       {"pg", "pgi"},
    {"gcc", "gcc"},           {"g++", "gcc"},           {"gnu", "gcc"},           {"icpx", "icx"},
    {"icx", "icx"},           {"icpc", "icc"},          {"icc", "icc"},           {"xlc", "xlc"},
    {"msvc", "msvc"},         {"visual", "msvc"},       {"microsoft", "msvc"},    {"vs", "msvc"},
    {"cl", "msvc"},           {"v1", "msvc"},
}};

/// A banner's own version follows the bracket with the distribution's. A name's ends the text.
std::optional<Version> version_in(std::string_view text) {
  if (contains(text, "version ")) {
    return Version::find(after(text, "version "));
  }
  if (auto version = Version::find(contains(text, ") ") ? after(text, ") ") : text)) {
    return version;
  }
  const auto start = text.find_last_not_of("0123456789") + 1;
  const bool separate = start > 0 && (is_letter(text[start - 1]) || has(std::string_view("+-_ @=:"), text[start - 1]));
  return separate ? Version::parse(text.substr(start)) : std::nullopt;
}

/// cl.exe's versions that the text can mean: its own number, _MSC_VER, a toolset, or a Visual Studio.
std::vector<Version> msvc_versions(const Matrix& matrix, std::string_view text, const Version& number) {
  const bool is_studio = text.starts_with("vs") || contains(text, "studio");
  std::vector<Version> versions;
  for (const auto& row : matrix.msvc) {
    const auto first = Version::parse(before(row.studio, "-"));
    const auto final = contains(row.studio, "-") ? Version::parse(after(row.studio, "-")) : first;
    const bool by_studio = is_studio && (first ? number.at_least(*first) && number.at_most(final.value_or(*first))
                                               : row.studio.starts_with(cat(number[0], '.')));
    if (row.year == number.text() || text.ends_with(row.platform_toolset) || by_studio ||
        (!is_studio && (number[0] == 14 ? row.toolset : row.version).matches(number))) {
      versions.push_back(row.version);
    }
  }
  if (versions.empty() && !is_studio) {
    if (number.size() == 1 && number[0] >= 1400 && number[0] < 2000) {
      versions.push_back(*Version::parse(cat(number[0] / 100, '.', number.text().substr(2))));
    } else if (number.size() > 1 && (number[0] == 14 || number[0] == 19)) {
      versions.push_back({19, number[1]});
    }
  }
  return versions;
}

struct Named {
  std::string family;
  std::vector<Version> versions;
};

std::optional<Named> read_name(const Matrix& matrix, std::string_view typed) {
  const auto text = lower(trim(typed));
  const auto* spelling = find_first(k_spellings, [&](const Spelling& it) {
    return it.word.size() > 2 ? contains(text, it.word) : text.starts_with(it.word);
  });
  if (spelling == nullptr) {
    return std::nullopt;
  }
  const auto number = version_in(text);
  if (!number) {
    return Named{std::string(spelling->family), {}};
  }
  return Named{std::string(spelling->family),
               spelling->family == "msvc" ? msvc_versions(matrix, text, *number) : std::vector{*number}};
}

}  // namespace

std::optional<Version> parse_cuda_version(std::string_view typed) {
  const auto folded = lower(trim(typed));
  auto text = contains(folded, ", v") ? after(folded, ", v") : std::string_view(folded);
  if (text.starts_with("0.2.")) {  // nvcc 4.0 to 5.0 all call themselves V0.2.1221
    return Version::find(folded);
  }
  if (consume(text, "cuda") || consume(text, "release")) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" -_")));
  } else if (consume(text, "cu") && text.size() > 1) {
    return Version::parse(cat(text.substr(0, text.size() - 1), '.', text.back()));
  }
  consume(text, "v");
  return Version::parse(text);
}

std::optional<Version> parse_driver_version(std::string_view typed) {
  const auto folded = lower(trim(typed));
  std::string_view text = folded;
  if (!consume(text, "r")) {
    consume(text, "v");
  }
  auto version = Version::parse(text);
  if (version && version->size() == 4) {
    const auto digits = cat(100000 + (*version)[2] % 10 * 10000 + (*version)[3] % 10000);
    version = Version::parse(cat(digits.substr(1, 3), '.', digits.substr(4)));
  }
  constexpr int k_first_cuda_driver = 100;
  return version && (*version)[0] >= k_first_cuda_driver ? version : std::nullopt;
}

std::optional<std::string> parse_standard(std::string_view typed) {
  const auto folded = lower(trim(typed));
  auto text = contains(folded, "std=") ? after(folded, "std=") : std::string_view(folded);
  const bool gnu = consume(text, "gnu++");
  consume(text, "c++");
  constexpr std::array<std::string_view, 8> k_standards = {"98", "03", "11", "14", "17", "20", "23", "26"};
  return has(k_standards, text) ? std::optional(cat(gnu ? "gnu++" : "", text)) : std::nullopt;
}

std::optional<Compiler> parse_compiler(const Matrix& matrix, std::string_view text) {
  const auto named = read_name(matrix, text);
  if (!named || named->versions.empty()) {
    return std::nullopt;
  }
  const auto typed = named->versions.back();
  Compiler compiler{.family = named->family, .version = typed, .missing = Absent{}};
  for (const auto& row : matrix.compiler_releases) {
    if (row.family == named->family && typed.size() < row.version.size() && row.version.matches(typed) &&
        (typed.size() == 1 || typed[0] < 5)) {
      compiler.version = row.version;
    }
  }
  return compiler;
}

bool names_compiler(const Matrix& matrix, std::string_view text, const Compiler& compiler) {
  const auto named = read_name(matrix, text);
  return named && compiler.family.is(named->family) && compiler.version &&
         find_first(named->versions, [&](const Version& it) { return it.matches(*compiler.version); }) != nullptr;
}

bool names_toolkit(const Matrix& matrix, const Version& version, const Toolkit& toolkit) {
  if (!toolkit.version) {
    return false;
  }
  const auto* named = matrix.release(version);
  return toolkit.version->matches(version) ||
         (named != nullptr && named->release == version && named->nvcc == *toolkit.version);
}

std::string compiler_name(const Compiler& compiler) {
  if (!compiler.family || !compiler.version) {
    return compiler.path;
  }
  return cat(compiler.family.is("msvc") ? "MSVC" : *compiler.family, ' ', *compiler.version);
}

}  // namespace gpu_doctor
