// What will become of an error, as far as can be told where it is thrown.
#pragma once

#include "vm/stack/thread.h"

namespace weft::debugger {

bool will_be_caught(Thread& thread);

enum class Thrower : uint8_t {
  Program,    // It asks for this error.
  Runtime,    // The error may be new, or one that is being passed on.
  Coroutine,  // It is passing on the error that a coroutine failed with.
};
Thrower find_thrower(Thread& thread);

}  // namespace weft::debugger
