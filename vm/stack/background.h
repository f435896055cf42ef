#pragma once

#include <csignal>
#include <thread>

namespace weft {

// Starts a thread that blocks every signal, since signals are meant for the thread that runs the script.
template <class Body>
std::thread start_in_background(Body body) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread thread(std::move(body));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

}  // namespace weft
