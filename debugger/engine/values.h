// Values as one line of text. None of this runs script. The same string or number reads differently in each language,
// so the caller says whose it is.
#pragma once

#include <string>

#include "debugger/engine/language_id.h"
#include "vm/stack/language.h"

namespace weft::debugger {

inline constexpr size_t kListedLength = 200, kEvaluatedLength = 10'000;  // Of a string, in characters.

std::string summarize(Thread& thread, Value value, LanguageId language, size_t string_length = kListedLength);
std::string summarize_briefly(Thread& thread, Value value, LanguageId language);  // Without an object's contents.
std::string type_of(Thread& thread, Value value, LanguageId language);

// These give a string as it is, with no quotes.
std::string to_text(Thread& thread, Value value, LanguageId language);
std::string describe_error(Thread& thread, Value error, LanguageId language);

}  // namespace weft::debugger
