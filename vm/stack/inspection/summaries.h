// Values as one line of text. None of this runs script. The same string or number reads differently in each language,
// so the caller says which one holds it.
#pragma once

#include <string>

#include "vm/stack/language.h"

namespace weft::inspection {

inline constexpr size_t kListedLength = 200, kEvaluatedLength = 10'000;  // Of a string, in characters.

const Inspector& inspector_for(const Thread& thread, Value value, const Language& holder);

std::string summarize(Thread& thread, Value value, const Language& holder, size_t string_length = kListedLength);
std::string summarize_briefly(Thread& thread, Value value, const Language& holder);  // Without an object's contents.
std::string type_of(Thread& thread, Value value, const Language& holder);

// These give a string as it is, with no quotes.
std::string to_text(Thread& thread, Value value, const Language& holder);
std::string describe_error(Thread& thread, Value error, const Language& holder);

// For Inspector::quote. `bytes` may be only the start of a string that is `length` long. `escape` spells a character
// beyond ASCII that cannot be shown.
std::string quote_utf8(std::string_view bytes, size_t length, size_t max_characters, std::string (*escape)(uint32_t));

// The start of a string that no language is known to hold, as in a heap snapshot: as UTF-8 if it is that, and otherwise
// as Latin-1. Few texts are both.
std::string guess_text(std::string_view bytes);

}  // namespace weft::inspection
