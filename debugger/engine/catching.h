// What will become of an error, as far as can be told where it is thrown.
#pragma once

#include "vm/stack/inspection/inspector.h"

namespace weft::debugger {

bool will_be_caught(Thread& thread);
Inspector::Thrower find_thrower(Thread& thread);

}  // namespace weft::debugger
