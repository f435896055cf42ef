// The address space that threads run in. A Stack is one reservation: from a shared page in its middle, the machine
// stack grows down and the value stack grows up, so one subtraction measures both. There is no guard page, since the
// kernel allows only 65,530 mappings; function entries check the distance instead.
//
// The first coroutines get a Stack each. Further ones share a few, and fiber.h says how they take turns.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "gc/heap.h"
#include "vm/object/value.h"
#include "vm/stack/options.h"

namespace weft {

class Thread;

struct Stack {
  static constexpr size_t kMainLimit = size_t{96} << 20;
  static constexpr size_t kCoroutineLimit = size_t{40} << 20;
  static constexpr size_t kShallowLimit = size_t{32} << 10;
  static constexpr size_t kSlack = size_t{8} << 20;  // On each side, for C++ code and for frames not yet checked.

  bool holds(const void* address) const;

  Value* values = nullptr;  // The bottom of both stacks.
  size_t limit = 0;
  size_t reach = kShallowLimit;  // How much of it may be in memory. The heap is charged for what passes kShallowLimit.
  Thread* occupant = nullptr;    // Whose frames are in it now.
  size_t members = 0;            // The threads that run here, with the occupant.
  bool is_surplus = false;       // The heap is charged for its first page too, and it is unmapped when it is left.
};

// A copy of the used part of a Stack, which follows this header.
struct alignas(16) StackImage {
  char* bytes() { return reinterpret_cast<char*>(this + 1); }

  uint32_t capacity;
  uint32_t machine_bytes;
  uint32_t value_bytes;
};

class StackPool {
 public:
  StackPool(gc::Heap& heap, const Options& options);
  StackPool(const StackPool&) = delete;
  StackPool& operator=(const StackPool&) = delete;
  ~StackPool();

  // These add a member to a stack and return it. If address space is scarce, the stack has a lower limit, or is null.
  Stack* take_for_main_thread();
  Stack* take();  // One with no other member.
  Stack* join();  // Perhaps a shared one, but never one whose occupant is running or resuming.
  void leave(Stack& stack);

  // The main thread's stack is not charged to the heap, and gives nothing back.
  void extend_reach(Stack& stack, size_t reach);
  // Gives back the memory on both sides of what is in use.
  void shorten_reach(Stack& stack, size_t reach, const void* used_begin, const void* used_end);
  std::span<Stack* const> deep_stacks() const { return deep_; }  // Those whose reach has been extended.

  StackImage* take_image(size_t bytes);
  void give_back(StackImage* image);

 private:
  Stack* map(size_t limit);
  bool has_room_for_usual(size_t limit) const;
  Stack* take_with_limit(size_t limit);
  Stack* find_shareable();
  std::vector<Stack*>& unused_with_limit(size_t limit) { return unused_[limit == Stack::kCoroutineLimit]; }
  void destroy(StackImage* image);

  gc::Heap& heap_;
  gc::Charge charge_;
  const size_t max_unshared_;
  const size_t room_for_usual_;  // In bytes, for the stacks of the whole process.
  const bool has_data_limit_;
  Stack* main_ = nullptr;
  size_t mapped_count_ = 0, used_count_ = 0;  // Without the main thread's.
  std::array<std::vector<Stack*>, 2> unused_;
  std::vector<Stack*> shareable_;
  size_t last_shared_ = 0;
  std::vector<Stack*> deep_;
  StackImage* spare_image_ = nullptr;  // The last to be given back, which is still in the processor's cache.
};

}  // namespace weft
