#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

struct Date : Object {
  static const ObjectClass kClass;

  double time;  // In milliseconds since 1970, or NaN.
};

}  // namespace weft::js
