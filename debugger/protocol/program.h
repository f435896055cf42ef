// The process as a client sees it: all its runtimes together. They may be on different system threads, and a runtime is
// touched only by its own, so the others learn of a change at their next poll.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "debugger/engine/wishes.h"
#include "vm/stack/fork_observer.h"
#include "vm/stack/tools.h"

namespace weft {
class Runtime;
}

namespace weft::debugger {

// Any thread may use it.
class RuntimeList {
 public:
  void add(Runtime& runtime);
  void remove(Runtime& runtime);
  std::vector<uint32_t> numbers(size_t limit);  // Of the oldest.
  void call_all();                              // With Runtime::call_tools.

 private:
  ForkSafeMutex mutex_;
  std::map<uint32_t, Runtime*> runtimes_;  // By number.
};

// It is guarded by the lock under which requests are handled.
struct Program {
  void note_new_wishes() {
    version++;
    runtimes.call_all();
  }

  RuntimeList& runtimes;
  Tools& tools;
  Wishes wishes;
  uint64_t version = 1;  // Goes up whenever the wishes change.
  bool is_pause_wanted = false;
  std::function<bool()> ask_to_end;  // False if the program has no handler of its own for that.
  Sources sources;                   // Does its own locking.
  int last_reference = 0;            // Frames and values are numbered across all runtimes.
};

}  // namespace weft::debugger
