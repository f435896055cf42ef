// ECMA-402, on ICU. Nothing here runs, and ICU reads none of its tables, until a program asks for something.
#pragma once

#include "vm/js/runtime/function.h"

namespace weft::js::intl {

void install(Thread& thread);  // Makes Intrinsic::Intl, and the intrinsics that follow it.

enum class DateParts : uint8_t { Date, Time, Both };

// What the locale-sensitive methods of the other built-ins do.
Result<Value> format_number(Thread& thread, Value numeric, Value locales, Value options);
Result<Value> format_date(Thread& thread, double time, DateParts parts, Value locales, Value options);
Result<Value> compare_text(Thread& thread, StringView left, StringView right, Value locales, Value options);
Result<std::string> language_for_case(Thread& thread, Value locales);

}  // namespace weft::js::intl
