// libuv's writes raise SIGPIPE once the peer has gone. The `weft` command handles that signal, but a guest installs no
// handler, and a remote peer must not be able to end the embedding process. While this object lives, such a write only
// fails.
#pragma once

#include <pthread.h>

#include <csignal>
#include <ctime>

#include "vm/support/grants.h"

namespace weft::js::node {

class BrokenPipesIgnored {
 public:
  BrokenPipesIgnored() {
    if (!is_guest()) return;
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGPIPE);
    sigset_t previous;
    pthread_sigmask(SIG_BLOCK, &signals_, &previous);
    has_blocked_ = sigismember(&previous, SIGPIPE) == 0;
  }
  BrokenPipesIgnored(const BrokenPipesIgnored&) = delete;
  BrokenPipesIgnored& operator=(const BrokenPipesIgnored&) = delete;

  ~BrokenPipesIgnored() {
    if (!has_blocked_) return;
    timespec at_once{};
    sigtimedwait(&signals_, nullptr, &at_once);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
  }

 private:
  sigset_t signals_{};
  bool has_blocked_ = false;
};

}  // namespace weft::js::node
