#pragma once

#include "vm/js/runtime/object.h"
#include "vm/js/support/calendar.h"

namespace weft::js {

struct Date : Object {
  static const ObjectClass kClass;

  double time;  // In milliseconds since 1970, or NaN.
  LocalTimeCache cache;
};

}  // namespace weft::js
