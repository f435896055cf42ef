#include "cli/interrupt_scope.h"

#include "vm/js/runtime/errors.h"
#include "vm/lua/errors.h"
#include "vm/lua/state.h"

namespace weft::cli {

InterruptScope::InterruptScope(Runtime& runtime, Insistence insistence) : runtime_(runtime), insistence_(insistence) {
  current_ = this;
  struct sigaction action{};
  action.sa_flags = insistence == Insistence::Once ? static_cast<int>(SA_RESETHAND) : 0;
  action.sa_handler = [](int) {
    current_->was_pressed_ = 1;
    current_->runtime_.interrupt(raise);
  };
  sigaction(SIGINT, &action, &previous_);
}

InterruptScope::~InterruptScope() {
  sigaction(SIGINT, &previous_, nullptr);
  current_ = nullptr;
}

Result<void> InterruptScope::raise(Thread& thread) {
  if (current_ == nullptr || current_->was_pressed_ == 0) return {};  // It was meant for code that has ended.
  // A message handler is about to run, and must be let finish.
  bool has_handler = thread.catcher != nullptr && !thread.catcher->handler.is_nil();
  if (current_->insistence_ == Insistence::UntilStopped && !has_handler) thread.runtime->interrupt(raise);
  if (&thread.language() == &lua::kLanguage) return lua::raise_error(thread, "interrupted!");
  return js::throw_error(thread, js::Intrinsic::Error, "interrupted!");
}

}  // namespace weft::cli
