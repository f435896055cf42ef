#include "cli/compare/narrowing.h"

namespace weft::cli {
namespace {

using Functions = std::vector<std::string_view>;  // As lines of the list.

constexpr size_t kMaxTrials = 60;

// Removes ever smaller parts, for as long as the difference stays.
Functions minimize(Functions suspects, const std::function<bool(const Functions&)>& differs) {
  size_t trials = 0;
  for (size_t part = suspects.size(); part > 1;) {
    part = (part + 1) / 2;
    for (size_t begin = 0; begin < suspects.size() && suspects.size() > part && trials++ < kMaxTrials;) {
      Functions rest(suspects.begin(), suspects.begin() + static_cast<ptrdiff_t>(begin));
      for (size_t index = begin + part; index < suspects.size(); index++) rest.push_back(suspects[index]);
      if (differs(rest)) {
        suspects = std::move(rest);
      } else {
        begin += part;
      }
    }
  }
  return suspects;
}

}  // namespace

std::vector<std::string> narrow(Runner& runner, const Reference& reference, Tier tier,
                                const std::function<void(size_t)>& on_trial) {
  ScratchFile list;
  if (!reference.first_difference(runner.run(tier, "--list-compiled=" + list.path()))) return {};
  std::string compiled = list.read();

  auto differs = [&](const Functions& functions) {
    on_trial(functions.size());
    std::string text;
    for (std::string_view function : functions) text += function;
    list.replace(text);
    return reference.first_difference(runner.run(tier, "--compile-only=" + list.path())).has_value();
  };
  if (differs({})) return {};
  std::vector<std::string> culprits;
  for (std::string_view line : minimize(split_lines(compiled), differs))
    culprits.emplace_back(line.substr(0, line.size() - 1));
  return culprits;
}

}  // namespace weft::cli
