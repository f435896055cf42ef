#include "debugger/inspector/pattern.h"

#include <fmt/core.h>
#include <unicode/unistr.h>
#include <unicode/uregex.h>

namespace weft::debugger {

Expected<Pattern> Pattern::compile(const std::string& text) {
  constexpr int kMaxSteps = 100;  // Each takes about a millisecond.
  icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
  UErrorCode error = U_ZERO_ERROR;
  Pattern pattern;
  pattern.compiled_.reset(uregex_open(units.getBuffer(), units.length(), 0, nullptr, &error), uregex_close);
  uregex_setTimeLimit(pattern.compiled_.get(), kMaxSteps, &error);
  if (U_FAILURE(error)) return Refusal{fmt::format("'{}' is no regular expression: {}", text, u_errorName(error))};
  return pattern;
}

bool Pattern::is_found_in(const std::string& text) const {
  if (!compiled_) return false;
  icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
  UErrorCode error = U_ZERO_ERROR;
  uregex_setText(compiled_.get(), units.getBuffer(), units.length(), &error);
  return uregex_find(compiled_.get(), 0, &error) != 0 && U_SUCCESS(error);
}

}  // namespace weft::debugger
