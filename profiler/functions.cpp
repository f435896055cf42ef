#include "profiler/functions.h"

#include <fmt/core.h>

#include <algorithm>

#include "profiler/text.h"
#include "vm/stack/builtin.h"
#include "vm/stack/foreign.h"
#include "vm/stack/inspection/inspector.h"

namespace weft::profiler {
namespace {

constexpr size_t kContextLength = 200;

// The callee for which an argument begins after the text, or empty.
std::string_view open_call_in(std::string_view text) {
  auto trim = [&] { text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1); };
  trim();
  if (constexpr std::string_view kKeyword = "function"; text.ends_with(kKeyword)) text.remove_suffix(kKeyword.size());
  trim();
  bool may_span_lines = text.ends_with('(') || text.ends_with(',');
  for (int depth = 0; !text.empty() && (may_span_lines || text.back() != '\n'); text.remove_suffix(1)) {
    if (text.back() == ')') depth++;
    if (text.back() != '(' || depth-- > 0) continue;
    text.remove_suffix(1);
    auto is_part = [](unsigned char byte) {
      return std::isalnum(byte) != 0 || std::string_view("_$.:").find(byte) != std::string_view::npos;
    };
    text.remove_prefix(text.rend() - std::find_if_not(text.rbegin(), text.rend(), is_part));
    return text.substr(std::min(text.find_first_not_of(".:"), text.size()));
  }
  return {};
}

}  // namespace

std::string function_name(const Executable& executable) {
  if (!executable.is_script()) return static_cast<const Builtin&>(executable).name;
  const auto& code = static_cast<const Code&>(executable);
  if (!code.description.name.empty()) return code.description.name;
  const Inspector& inspector = inspector_of(code);
  if (inspector.is_top_level(code)) return "(top level)";
  std::string_view before = std::string_view(code.description.source->text).substr(0, inspector.offset_in_source(code));
  std::string_view callee = open_call_in(before.substr(before.size() - std::min(before.size(), kContextLength)));
  return callee.empty() ? "(anonymous)" : fmt::format("{} callback", callee);
}

ProfiledFunction describe_function(const Executable& executable) {
  ProfiledFunction function{.name = printable(function_name(executable)),
                            .language = is_foreign(executable) ? "c" : "builtin"};
  if (!executable.is_script()) return function;
  const CodeDescription& description = static_cast<const Code&>(executable).description;
  // The name for messages may have a long path shortened.
  const Source& source = *description.source;
  function.file =
      printable(source.name.starts_with('@') ? std::string_view(source.name).substr(1) : source.display_name, 4096);
  function.line = std::max(description.first_line, 1);
  size_t offset = description.language->inspector().offset_in_source(static_cast<const Code&>(executable));
  function.column = static_cast<int>(offset - std::string_view(source.text).substr(0, offset).rfind('\n'));
  function.language = description.language->name();
  return function;
}

std::string ProfiledFunction::place() const { return file.empty() ? "" : fmt::format("{}:{}", file, line); }

std::string_view ProfiledFunction::tier() const {
  constexpr std::string_view kNames[] = {"interpreted", "baseline", "optimized"};
  return file.empty() ? "" : kNames[std::ranges::max_element(by_tier) - by_tier.begin()];
}

int ProfiledFunction::hottest_line() const {
  return by_line.empty() ? line : std::ranges::max_element(by_line, {}, &std::pair<const int, Ticks>::second)->first;
}

}  // namespace weft::profiler
