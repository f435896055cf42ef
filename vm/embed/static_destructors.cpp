// `exit` must run the handlers of a host and of C modules, but none of weft's own: the compiler's thread and the event
// loop's may still be using its statics. So the linker sends weft's registrations here, where they are dropped, and
// static_destructors.ld drops the rest.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }
