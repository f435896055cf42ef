// `exit` must run the handlers of C modules and their libraries, but none of the executable's own: the compiler's
// thread and the event loop's may still be using its statics. So the linker sends the executable's registrations here,
// where they are dropped, and static_destructors.ld drops the rest.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }
