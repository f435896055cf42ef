#include "cli/node_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "vm/node/system/environment.h"
#include "vm/stack/stack_pool.h"
#include "vm/support/files.h"

namespace weft::cli {
namespace {

using js::node::NodeOption;

enum class Kind : uint8_t {
  Flag,
  Text,
  Count,  // A whole number.
  Given,  // A flag that asks for what weft does anyway.
};

struct Row {
  std::string_view name;
  Kind kind;
  std::string_view letter = {};
};

constexpr Row kRows[] = {
    {"--check", Kind::Flag, "-c"},
    {"--conditions", Kind::Text, "-C"},
    {"--disable-warning", Kind::Text},
    {"--dns-result-order", Kind::Text},
    {"--enable-source-maps", Kind::Flag},
    {"--env-file", Kind::Text},
    {"--experimental-detect-module", Kind::Given},
    {"--experimental-fetch", Kind::Given},
    {"--experimental-json-modules", Kind::Given},
    {"--experimental-modules", Kind::Given},
    {"--experimental-require-module", Kind::Given},
    {"--experimental-strip-types", Kind::Given},
    {"--experimental-websocket", Kind::Given},
    {"--expose-gc", Kind::Flag},
    {"--import", Kind::Text},
    {"--max-http-header-size", Kind::Count},
    {"--max-old-space-size", Kind::Count},
    {"--no-deprecation", Kind::Flag},
    {"--no-experimental-fetch", Kind::Flag},
    {"--no-global-search-paths", Kind::Flag},
    {"--no-warnings", Kind::Flag},
    {"--pending-deprecation", Kind::Given},
    {"--preserve-symlinks", Kind::Flag},
    {"--preserve-symlinks-main", Kind::Flag},
    {"--redirect-warnings", Kind::Text},
    {"--require", Kind::Text, "-r"},
    {"--stack-size", Kind::Count},
    {"--stack-trace-limit", Kind::Count},
    {"--test", Kind::Flag},
    {"--test-concurrency", Kind::Count},
    {"--test-force-exit", Kind::Flag},
    {"--test-name-pattern", Kind::Text},
    {"--test-only", Kind::Flag},
    {"--test-reporter", Kind::Text},
    {"--test-reporter-destination", Kind::Text},
    {"--test-shard", Kind::Text},
    {"--test-timeout", Kind::Count},
    {"--throw-deprecation", Kind::Flag},
    {"--title", Kind::Text},
    {"--trace-deprecation", Kind::Flag},
    {"--trace-uncaught", Kind::Given},
    {"--trace-warnings", Kind::Flag},
    {"--unhandled-rejections", Kind::Text},
    {"--use-openssl-ca", Kind::Given},
    {"--use-system-ca", Kind::Given},
};

constexpr std::string_view kRejectionModes[] = {"throw", "strict", "warn", "warn-with-error-code", "none"};
constexpr std::string_view kAddressOrders[] = {"verbatim", "ipv4first", "ipv6first"};

bool is_allowed_in_environment(const Row& row) {
  return row.name != "--check" && row.name != "--env-file" && row.name != "--test";
}

// As in Node, an underscore is as good as a hyphen.
const Row* find_row(std::string_view word) {
  std::string name(option_name(word));
  std::ranges::replace(name, '_', '-');
  const auto* row =
      std::ranges::find_if(kRows, [&](const Row& each) { return each.name == name || each.letter == word; });
  return row == std::end(kRows) ? nullptr : row;
}

std::optional<size_t> to_count(std::string_view text) {
  uint32_t count = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  return error == std::errc() && end == text.end() ? std::optional<size_t>(count) : std::nullopt;
}

// The stack has one size. That serves whoever wants more room than V8 gives, but not less, or more than there is.
std::string check_stack_size(size_t kilobytes) {
  constexpr size_t kNodeDefault = 984, kMost = Stack::kMainLimit >> 10;
  if (kilobytes >= kNodeDefault && kilobytes <= kMost) return {};
  return fmt::format("invalid value for --stack-size: weft's stack is fixed, and serves from {} to {} kilobytes",
                     kNodeDefault, kMost);
}

// Gives the complaint, if there is one.
template <class Word>
std::string read_option(const Row& row, std::span<Word> words, size_t& index, std::vector<NodeOption>& options) {
  std::string_view word = words[index];
  size_t sign = word.find('=');
  std::string value(sign == word.npos ? "" : word.substr(sign + 1));
  if (row.kind == Kind::Flag || row.kind == Kind::Given) {
    // Node lets anything follow, and `--no-warnings=ExperimentalWarning` is common.
    if (sign != word.npos && row.name != "--no-warnings") return fmt::format("'{}' takes no value", row.name);
  } else {
    if (sign == word.npos && index + 1 < words.size() && words[index + 1][0] != '-') value = words[++index];
    if (value.empty()) return fmt::format("{} requires an argument", option_name(word));
  }
  if (row.kind == Kind::Count && !to_count(value))
    return fmt::format("invalid value for {}: '{}' is not a whole number", row.name, value);
  if (row.name == "--unhandled-rejections" && std::ranges::count(kRejectionModes, value) == 0)
    return "invalid value for --unhandled-rejections: it is throw, strict, warn, warn-with-error-code or none";
  if (row.name == "--dns-result-order" && std::ranges::count(kAddressOrders, value) == 0)
    return "invalid value for --dns-result-order: it is verbatim, ipv4first or ipv6first";
  std::string error = row.name == "--stack-size" ? check_stack_size(*to_count(value)) : "";
  options.push_back({row.name, std::move(value)});
  return error;
}

// Spaces part the words, but within double quotes, where a backslash escapes. Nothing if a quote is left open.
std::optional<std::vector<std::string>> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool is_quoted = false, is_in_word = false;
  for (size_t index = 0; index < text.size(); index++) {
    if (text[index] == ' ' && !is_quoted) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (text[index] == '"') {
      is_quoted = !is_quoted;
      continue;
    }
    if (text[index] == '\\' && is_quoted && index + 1 < text.size()) index++;
    words.back() += text[index];
  }
  return is_quoted ? std::nullopt : std::optional(words);
}

std::string read_variable(CommandLine& line, std::string_view text, std::vector<NodeOption>& options) {
  std::optional<std::vector<std::string>> words = split_words(text);
  if (!words) return "a quote in NODE_OPTIONS is not closed";
  for (size_t index = 0; index < words->size(); index++) {
    if (std::string_view name = option_name((*words)[index]); name == "--inspect" || name == "--inspect-brk") {
      apply_inherited_inspect(line, (*words)[index]);
      if (!line.error.empty()) return line.error;
      continue;
    }
    const Row* row = find_row((*words)[index]);
    if (!row || !is_allowed_in_environment(*row))
      return fmt::format("{} is not allowed in NODE_OPTIONS", (*words)[index]);
    std::string error = read_option(*row, std::span(*words), index, options);
    if (!error.empty()) return "in NODE_OPTIONS, " + error;
  }
  return {};
}

// A later file wins over an earlier one, and the environment over both.
std::string load_environment_files(std::span<const NodeOption> options) {
  for (auto option = options.rbegin(); option != options.rend(); ++option) {
    if (option->name != "--env-file") continue;
    std::optional<std::string> text = read_file(option->value);
    if (!text) return fmt::format("cannot open {}: {}", option->value, std::strerror(errno));
    js::node::load_environment(*text);
  }
  return {};
}

}  // namespace

bool apply_node_option(CommandLine& line, size_t& index) {
  const Row* row = line.poses_as_lua ? nullptr : find_row(line.words[index]);
  if (!row) return false;
  size_t first = index;
  line.error = read_option(*row, line.words, index, line.node_options);
  line.node_words.insert(line.node_words.end(), &line.words[first], &line.words[index] + 1);
  return true;
}

void apply_node_environment(CommandLine& line) {
  line.error = load_environment_files(line.node_options);
  const char* text = line.ignores_environment ? nullptr : std::getenv("NODE_OPTIONS");
  if (text && line.error.empty() && line.language() == LanguageChoice::JavaScript) {
    std::vector<NodeOption> inherited;
    line.error = read_variable(line, text, inherited);
    line.node_options.insert(line.node_options.begin(), inherited.begin(), inherited.end());
  }
  if (line.options.max_heap != Options().max_heap) return;
  for (const NodeOption& option : line.node_options) {
    size_t megabytes = option.name == "--max-old-space-size" ? *to_count(option.value) : 0;
    if (megabytes > 0) line.options.max_heap = megabytes << 20;
  }
}

std::string read_worker_options(const std::vector<std::string>& words, js::node::HostOptions& options) {
  for (size_t index = 0; index < words.size() && words[index] != "--"; index++) {
    const Row* row = find_row(words[index]);
    if (!row || row->name == "--title" || row->name == "--check") return words[index];
    std::string error = read_option(*row, std::span(words), index, options.node_options);
    if (!error.empty()) return error;
  }
  return {};
}

std::vector<std::string_view> node_option_names() {
  std::vector<std::string_view> names;
  for (const Row& row : kRows) {
    if (!is_allowed_in_environment(row)) continue;
    names.push_back(row.name);
    if (!row.letter.empty()) names.push_back(row.letter);
  }
  return names;
}

}  // namespace weft::cli
