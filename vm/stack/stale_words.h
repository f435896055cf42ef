// C++ frames that have called script are scanned conservatively, and a word that they never write keeps what earlier
// frames left there. If that stale word points into a queue or a tree, everything later linked to it stays alive for as
// long as the frames do. The functions here make that rarer.
#pragma once

#include <bit>
#include <cstring>
#include <utility>

#include "vm/stack/thread.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {

// Call this after code that has handled many cells that are not its own, such as the collector. The sanitizer would
// leave stale words in the zones around the buffer.
[[gnu::noinline, clang::no_sanitize("address")]] inline void wipe_stack_below_caller() {
  char room_of_some_frames[4096];
  explicit_bzero(room_of_some_frames, sizeof room_of_some_frames);
}

template <class Call>
[[gnu::noinline]] auto call_in_new_frame(Call& call) {
  return call();
}

// For a call that may last for most of a program. The running built-in's C++ frames are not scanned meanwhile, so they
// must hold no cell that only they keep alive.
template <class Call>
[[gnu::noinline]] auto with_callers_unscanned(Thread& thread, Call call) {
  WEFT_ASSERT(thread.is_in_builtin());
  wipe_stack_below_caller();
  const void* whole = std::exchange(thread.builtin_frame, std::bit_cast<const void*>(machine::stack_pointer()));
  auto result = call_in_new_frame(call);
  thread.builtin_frame = whole;
  return result;
}

}  // namespace weft
