#include "cli/bundle/options.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/bundle/launch.h"

namespace weft::cli::bundle {
namespace {

constexpr std::string_view kForBundling[] = {"--bundle", "--bundle-include", "--bundle-exclude", "--lang", "-E"};
constexpr std::string_view kStoredForChildren[] = {"--jit", "--max-heap", "--no-attach"};
// clang-format off
constexpr std::string_view kStored[] = {
    "--max-time", "--seed", "--input-type", "-W", "--wasi-dir", "--wasi-env",
    "--back-end", "--disable-pass", "--stress", "--test-hooks", "--verify",
    "--conditions", "-C", "--disable-warning", "--enable-source-maps", "--expose-gc", "--max-old-space-size",
    "--dns-result-order", "--max-http-header-size",
    "--no-deprecation", "--no-global-search-paths", "--no-warnings", "--stack-size", "--stack-trace-limit",
    "--throw-deprecation", "--title", "--trace-deprecation", "--trace-warnings", "--unhandled-rejections"};
// clang-format on

bool is_among(std::span<const std::string_view> names, std::string_view word) {
  return std::ranges::count(names, option_name(word)) != 0;
}

}  // namespace

std::string check_options(const CommandLine& line) {
  if (line.bundle_output.empty()) {
    if (!line.bundle_includes.empty()) return "--bundle-include needs --bundle=OUTPUT";
    return line.bundle_exclusions.empty() ? "" : "--bundle-exclude needs --bundle=OUTPUT";
  }
  if (is_this_a_bundle()) return "--bundle needs weft itself: a bundle cannot make another";
  for (std::string_view name : line.given_options) {
    if (!is_among(kForBundling, name) && !is_among(kStored, name) && !is_among(kStoredForChildren, name))
      return fmt::format("--bundle cannot be combined with {}", name);
  }
  if (!line.has_script() || line.script_is_standard_input) return "--bundle needs a script that is in a file";
  if (line.script_index + 1 == line.words.size()) return {};
  return fmt::format("--bundle takes nothing after the script, but '{}' is there; put options first, and quote a glob",
                     line.words[line.script_index + 1]);
}

// The language is settled now, since it may come from the script's first line.
std::vector<std::string> options_to_store(const CommandLine& line) {
  std::vector<std::string> options;
  if (!line.runs_wasi()) options.emplace_back(line.language() == LanguageChoice::Lua ? "--lang=lua" : "--lang=js");
  for (std::string_view word : line.words.subspan(1, line.script_index - 1))
    if (word != "--" && !is_among(kForBundling, word)) options.emplace_back(word);
  return options;
}

bool is_for_children_too(std::string_view word) { return is_among(kStoredForChildren, word); }

}  // namespace weft::cli::bundle
