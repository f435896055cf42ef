// Where code is in the files that a person wrote: through its source map if it has one, else in its own text.
#pragma once

#include "vm/bytecode/source_map.h"

namespace weft::inspection {

// In the text that was compiled.
SourcePlace generated_place_of(const Code& code, uint32_t instruction);
SourcePlace generated_place_of(const Code& code, const StatementStart& statement);
SourcePlace generated_place_of_definition(const Code& code);

// The source's map. Null if it has none, or if no original's text is available, since there would be nothing to show.
const SourceMap* useful_map_of(const Source& source);
// Nothing for a part that a generator added of its own, such as a helper. With no map, the place itself.
std::optional<SourcePlace> origin_of(const SourcePlace& generated);

inline SourcePlace original_or_same(const SourcePlace& generated) { return origin_of(generated).value_or(generated); }

}  // namespace weft::inspection
