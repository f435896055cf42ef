#include "cli/suggestions.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

namespace weft::cli {
namespace {

constexpr std::pair<std::string_view, std::string_view> kCounterparts[] = {
    {"-V", "--version"},
    {"--js", "--lang=js"},
    {"--lua", "--lang=lua"},
    {"-joff", "--jit=off"},
    {"--jitless", "--jit=off"},
    {"--no-jit", "--jit=off"},
    {"--no-opt", "--jit=baseline"},
    {"-jv", "--explain"},
    {"--trace-deopt", "--explain"},
    {"-jp", "--sample"},
    {"--cpu-prof", "--sample"},
    {"--timeout", "--max-time"},
};

// How many letters must be added, dropped, changed, or swapped with a neighbour.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector rows(from.size() + 1, std::vector<size_t>(to.size() + 1));
  for (size_t i = 0; i <= from.size(); i++) {
    for (size_t j = 0; j <= to.size(); j++) {
      size_t& best = rows[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      best = std::min({rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + (from[i - 1] != to[j - 1])});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        best = std::min(best, rows[i - 2][j - 2] + 1);
    }
  }
  return rows.back().back();
}

std::string bare(std::string_view name) {
  std::string letters(name.substr(std::min(name.find_first_not_of("-."), name.size())));
  std::ranges::transform(letters, letters.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return letters;
}

// Ranks a name as a suggestion: typing mistakes come before a name that is shortened or extended. Nothing if the two
// are far apart.
std::optional<size_t> remoteness(const std::string& typed, const std::string& name) {
  constexpr size_t kLettersForOneSlip = 3, kMaxSlips = 2;
  if (std::min(typed.size(), name.size()) < 2) return std::nullopt;
  size_t slips = edit_distance(typed, name);
  if (slips <= std::min(std::max(typed.size(), name.size()) / kLettersForOneSlip, kMaxSlips)) return slips;
  bool overlaps = typed.starts_with(name) || (typed.size() >= kLettersForOneSlip && name.find(typed) != name.npos);
  return overlaps ? std::optional(kMaxSlips) : std::nullopt;
}

}  // namespace

std::string_view counterpart_of(std::string_view option) {
  for (auto [theirs, ours] : kCounterparts)
    if (theirs == option) return ours;
  return {};
}

std::string suggestion_for(std::string_view typed, std::span<const std::string_view> names) {
  std::set<std::pair<size_t, std::string_view>> near;
  for (std::string_view name : names)
    if (std::optional<size_t> distance = remoteness(bare(typed), bare(name))) near.emplace(*distance, name);
  std::string text;
  for (auto [distance, name] : near)
    if (distance == near.begin()->first) text += fmt::format("{} '{}'", text.empty() ? "; did you mean" : " or", name);
  return text.empty() ? text : text + '?';
}

}  // namespace weft::cli
