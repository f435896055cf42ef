// Where a thread's frames are. Frames point at each other, so a thread runs at one address all its life: on its Stack.
// Several threads may share a Stack. When another of them must run, the thread is *displaced*: the bytes that it uses
// are saved in an image, and are put back before it goes on. That can happen to any thread whose own code is not
// running, even one that is resuming another.
//
// Two rules follow. To look at the frames of another thread, pass each address through `find`, as the walker does. And
// code that lets others point at its locals while script runs must be *pinned*; see pinning.h.
#pragma once

#include <span>

#include "vm/stack/stack_pool.h"

namespace weft {

struct Fiber {
  static constexpr size_t kHandlerRoom = size_t{256} << 10;  // Beyond the limit, for handling the overflow.

  explicit operator bool() const { return stack != nullptr; }

  // Where the bytes that belong at this address are now. Any address that is not in its frames stays as it is.
  template <class T>
  WEFT_INLINE T* find(T* address) const {
    return is_displaced ? static_cast<T*>(address_in_image(address)) : address;
  }
  template <class T>
  WEFT_INLINE std::span<T> find(std::span<T> items) const {
    return {find(items.data()), items.size()};
  }
  // The reverse of `find`.
  template <class T>
  T* home_of(T* found) const {
    return is_displaced ? static_cast<T*>(address_in_stack(found)) : found;
  }

  size_t limit() const;
  // Where its machine frames on `stack` begin. The thread must be pinned, or not running.
  const void* machine_frames_begin() const;
  size_t held_bytes() const;  // Of memory, roughly.
  // Reports a stretch of machine frames, wherever its parts are.
  void scan(const void* begin, const void* end, gc::RootVisitor& visitor) const;

  Value* values = nullptr;  // A copy of `stack->values`, which saves a load.
  void* context = nullptr;  // While it is not running.
  uintptr_t detour = 0;     // While it is pinned: how far the machine's stack pointer has jumped down to `side_stack`.
  // How many bytes it may use so far. This doubles on demand, and the heap is charged each time.
  uint32_t reach = Stack::kShallowLimit;
  bool is_displaced = false;
  Stack* stack = nullptr;
  Stack* side_stack = nullptr;
  StackImage* image = nullptr;  // While it is displaced, unless it has never been on its stack.

 private:
  void* address_in_image(const void* address) const;
  void* address_in_stack(const void* found) const;
};

// Gives back the memory of deep stacks that suspended coroutines have returned from. A coroutine that has run since the
// last collection is likely to go as deep again, so it is spared unless `spares_none`.
void trim_stacks(StackPool& stacks, bool spares_none);

}  // namespace weft
