// #locale-objects
#pragma once

#include "vm/js/intl/language_tag.h"
#include "vm/js/runtime/function.h"

namespace weft::js::intl {

struct Locale : Object {
  static const ObjectClass kClass;

  std::unique_ptr<const LanguageTag> tag;
};

std::span<const Native> locale_information_methods();  // What a locale prefers, such as `getWeekInfo`.

inline constexpr std::string_view kWeekdays[] = {"sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"};

}  // namespace weft::js::intl
