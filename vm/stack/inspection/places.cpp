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

}  // namespace weft::inspection
