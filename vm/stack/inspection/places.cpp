#include "vm/stack/inspection/places.h"

#include <algorithm>

#include "vm/stack/inspection/inspector.h"

namespace weft::inspection {

SourcePlace generated_place_of(const Code& code, uint32_t instruction) {
  return {code.description.source, code.lines[instruction], inspector_of(code).column_of(code, instruction)};
}

SourcePlace generated_place_of(const Code& code, const StatementStart& statement) {
  return {code.description.source, statement.line, inspector_of(code).column_at(code, statement.offset)};
}

SourcePlace generated_place_of_definition(const Code& code) {
  const Inspector& inspector = inspector_of(code);
  return {code.description.source, std::max(code.description.first_line, 1),
          inspector.column_at(code, inspector.offset_in_source(code))};
}

const SourceMap* useful_map_of(const Source& source) {
  const SourceMap* map = SourceMap::of(source);
  auto has_text = [](const auto& original) { return !original->text.empty(); };
  return map != nullptr && std::ranges::any_of(map->originals, has_text) ? map : nullptr;
}

std::optional<SourcePlace> origin_of(const SourcePlace& generated) {
  const SourceMap* map = useful_map_of(*generated.source);
  if (map == nullptr) return generated;
  std::optional<SourcePlace> origin = map->origin_of(generated.line, generated.column);
  return origin && origin->source->text.empty() ? generated : origin;
}

// A map names identifiers, so this looks for the function's own, just before its parameters.
std::string_view original_name_of(const Code& code) {
  constexpr size_t kLongestHeading = 100;
  const SourceMap* map = useful_map_of(*code.description.source);
  if (map == nullptr) return {};
  const Inspector& inspector = inspector_of(code);
  std::string_view name = code.description.name;
  name.remove_prefix(name.find_last_of(".:") + 1);
  size_t offset = inspector.offset_in_source(code);
  std::string_view heading = std::string_view(code.description.source->text).substr(offset, kLongestHeading);
  heading = heading.substr(0, heading.find_first_of("(\n"));
  if (name.empty() || !heading.ends_with(name)) return {};
  int column = inspector.column_at(code, offset + heading.size() - name.size());
  std::optional<SourcePlace> origin = column > 0 ? map->origin_of(code.description.first_line, column) : std::nullopt;
  return origin && origin->name != name ? origin->name : "";
}

}  // namespace weft::inspection
