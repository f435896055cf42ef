#include "profiler/functions.h"

#include <fmt/core.h>

#include <algorithm>

#include "profiler/text.h"
#include "vm/bytecode/source_text.h"
#include "vm/stack/builtin.h"
#include "vm/stack/foreign.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/inspection/original_name.h"
#include "vm/stack/inspection/places.h"

namespace weft::profiler {
namespace {

constexpr size_t kContextLength = 200;

// The name of the function whose argument list is still open at the end of the text, such as `xs.map`. Empty if none.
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

// The full path, if there is one. `display_name` may have been shortened.
std::string file_of(const Source& source) {
  return printable(source.name.starts_with('@') ? std::string_view(source.name).substr(1) : source.display_name, 4096);
}

// A bundle's top level is in no one original, and what comes first there is often its generator's own.
SourcePlace place_of_definition(const Code& code) {
  SourcePlace generated = inspection::generated_place_of_definition(code);
  const SourceMap* map = inspection::useful_map_of(*generated.source);
  if (map == nullptr) return generated;
  if (!inspector_of(code).is_top_level(code)) return inspection::original_or_same(generated);
  return map->originals.size() == 1 ? SourcePlace{map->originals[0], 1, 1} : generated;
}

std::string_view text_before(const Code& code) {
  SourcePlace place = place_of_definition(code);
  std::string_view text = place.source->text;
  if (place.source == code.description.source) return text.substr(0, inspector_of(code).offset_in_source(code));
  std::string_view line = indented_line_of_text(text, place.line);
  return line.empty() ? ""
                      : text.substr(0, line.data() - text.data() + std::min<size_t>(place.column - 1, line.size()));
}

}  // namespace

std::string function_name(const Executable& executable) {
  if (!executable.is_script()) return static_cast<const Builtin&>(executable).name;
  const auto& code = static_cast<const Code&>(executable);
  if (!code.description.name.empty()) return inspection::original_name_of(code);
  if (inspector_of(code).is_top_level(code)) return "(top level)";
  std::string_view before = text_before(code);
  std::string_view callee = open_call_in(before.substr(before.size() - std::min(before.size(), kContextLength)));
  return callee.empty() ? "(anonymous)" : fmt::format("{} callback", callee);
}

ProfiledFunction describe_function(const Executable& executable) {
  ProfiledFunction function{.name = printable(function_name(executable)),
                            .language = is_foreign(executable) ? "c" : "builtin"};
  if (!executable.is_script()) return function;
  const auto& code = static_cast<const Code&>(executable);
  SourcePlace place = place_of_definition(code);
  function.file = file_of(*place.source);
  function.line = place.line;
  function.column = place.column;
  if (place.column == 0) {
    std::string_view before = text_before(code);
    function.column = static_cast<int>(before.size() - before.rfind('\n'));
  }
  function.language = code.description.language->name();
  return function;
}

Line line_of(const Code& code, uint32_t instruction) {
  const Source& source = *code.description.source;
  if (inspection::useful_map_of(source) == nullptr) return {file_of(source), code.lines[instruction]};
  std::optional<SourcePlace> origin = inspection::origin_of(inspection::generated_place_of(code, instruction));
  return origin ? Line{file_of(*origin->source), origin->line} : Line{file_of(source), code.lines[instruction]};
}

std::string Line::text() const { return file.empty() ? "" : fmt::format("{}:{}", file, number); }

std::string ProfiledFunction::place() const { return Line{file, line}.text(); }

std::string_view ProfiledFunction::tier() const {
  constexpr std::string_view kNames[] = {"interpreted", "baseline", "optimized"};
  return file.empty() ? "" : kNames[std::ranges::max_element(by_tier) - by_tier.begin()];
}

Line ProfiledFunction::hottest_line() const {
  if (by_line.empty()) return {file, line};
  return std::ranges::max_element(by_line, {}, &std::pair<const Line, Ticks>::second)->first;
}

}  // namespace weft::profiler
