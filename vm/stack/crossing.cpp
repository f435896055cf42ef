#include "vm/stack/crossing.h"

#include "vm/bytecode/feedback.h"
#include "vm/stack/protocol.h"

namespace weft {

Thrown Asker::refuse(const Protocol& owner, std::string_view what) const {
  std::string message = "a " + std::string(owner.title()) + " value cannot " + std::string(what);
  return language.protocol().raise_shared(thread, thread.runtime->string(message));
}

std::string_view symbol_of(Operator operation) {
  constexpr std::string_view kSymbols[] = {"+", "-", "*",  "/",  "%", "**", "-", "&",
                                           "|", "^", "<<", ">>", "~", "==", "<", "<="};
  return kSymbols[static_cast<size_t>(operation)];
}

namespace crossing {

Returned call_instance(Thread& thread, const Language& caller, Value* call_base, uint32_t count, CallCache& cache) {
  if (!(cache.seen & CallCache::kForeign))
    cache.seen |= CallCache::kForeign | (caller.protocol().is_calling_method(thread) ? CallCache::kForeignMethod : 0);
  bool is_method = (cache.seen & CallCache::kForeignMethod) != 0;
  return Protocol::of(thread, *call_base).call({thread, caller}, call_base, count, is_method);
}

bool converts_between(const Language& callee, const Language& caller) {
  return &callee != &caller && !callee.traits.adapts_to_others && !caller.traits.adapts_to_others;
}

Returned finish_call(Thread& thread, const Language& callee, const Value* callee_base, Returned returned) {
  return thread.language().protocol().adopt_outcome(thread, callee_base,
                                                    callee.protocol().share_outcome(thread, returned));
}

void note_error(Thread& thread, Value error) {
  const Language& raiser = thread.language();
  for (LanguageState* state = thread.first_language; state != nullptr; state = state->next.get())
    if (&state->language != &raiser) state->language.protocol().note_foreign_error(thread, error);
}

std::optional<std::string> describe_error(Thread& thread, Value error) {
  const Protocol& owner = Protocol::of(thread, error);
  std::optional<std::string> message = owner.error_message(thread, error);
  if (message) *message += owner.departed_frames(thread, error);
  return message;
}

}  // namespace crossing
}  // namespace weft
