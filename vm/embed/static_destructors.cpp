// `exit` must run the handlers of a host and of C modules, but none of weft's own: the compiler's thread and the event
// loop's may still be using its statics. So the linker sends weft's registrations here, where they are dropped, and
// static_destructors.ld drops the rest.
#include "gc/poison.h"

extern "C" int __real___cxa_atexit(void (*handler)(void*), void* object, void* library);

extern "C" int __wrap___cxa_atexit(void (*handler)(void*), void* object, void* library) {
  // The sanitizer's search for leaks is a handler too, but has no object.
  return weft::kSanitizesAddresses && object == nullptr ? __real___cxa_atexit(handler, object, library) : 0;
}
