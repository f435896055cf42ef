#include "gc/background_thread.h"

#include <pthread.h>

#include <csignal>

namespace weft::gc {

bool start_background_thread(const char* name, size_t stack_bytes, void* (*body)(void*), void* argument) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  bool has_started = pthread_create(&thread, &attributes, body, argument) == 0;
  if (has_started) pthread_setname_np(thread, name);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return has_started;
}

}  // namespace weft::gc
