#pragma once

#include "vm/js/runtime/property_key.h"

namespace weft::js {

Symbol* registered_symbol(Thread& thread, String* key);  // As Symbol.for.

}  // namespace weft::js
