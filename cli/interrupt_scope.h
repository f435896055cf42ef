// Ctrl-C as an error in the script.
#pragma once

#include <csignal>

#include "vm/stack/runtime.h"

namespace weft::cli {

enum class Insistence : bool {
  Once,          // As in lua5.4: the script may catch the error, and a second Ctrl-C ends the process.
  UntilStopped,  // A script that catches the error gets it again at its next poll.
};

// While one exists, Ctrl-C raises an error in the language that is running. They do not nest.
class InterruptScope {
 public:
  InterruptScope(Runtime& runtime, Insistence insistence);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

  static bool is_insisting() {
    return current_ != nullptr && current_->was_pressed_ != 0 && current_->insistence_ == Insistence::UntilStopped;
  }

 private:
  static Result<void> raise(Thread& thread);

  static inline InterruptScope* current_ = nullptr;  // A signal's handler has no other way to find it.
  Runtime& runtime_;
  Insistence insistence_;
  volatile std::sig_atomic_t was_pressed_ = 0;
  struct sigaction previous_{};
};

}  // namespace weft::cli
