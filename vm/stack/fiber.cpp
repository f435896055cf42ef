// A fiber, and the operations of Thread that take one, measure it, displace it and give it back.
#include "vm/stack/fiber.h"

#include <algorithm>
#include <cstring>

#include "gc/poison.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {
namespace {

constexpr size_t kMainStackUnderAnyLimit = size_t{8} << 20;
constexpr size_t kBytesOfOccupiedStack = 4096;

const char* bytes_at(const void* address) { return static_cast<const char*>(address); }

// Gives the address at the same distance from `to` as this one is from `from`, if the image covers that distance.
void* translate(const void* address, const StackImage& image, const void* from, const void* to) {
  auto distance = static_cast<ptrdiff_t>(std::bit_cast<uintptr_t>(address) - std::bit_cast<uintptr_t>(from));
  bool is_covered = distance >= -ptrdiff_t{image.machine_bytes} && distance <= ptrdiff_t{image.value_bytes};
  return const_cast<void*>(is_covered ? bytes_at(to) + distance : address);
}

bool reserve_reach(Thread& thread, size_t reach) {
  Runtime& runtime = *thread.runtime;
  Stack& stack = *thread.fiber.stack;
  bool is_free = reach <= (thread.is_main() ? kMainStackUnderAnyLimit : stack.reach);
  if (!is_free && !runtime.heap.could_fit(thread.is_main() ? reach : reach - stack.reach)) return false;
  runtime.stacks.extend_reach(stack, reach);
  if (thread.fiber.side_stack != nullptr) runtime.stacks.extend_reach(*thread.fiber.side_stack, reach);
  return true;
}

void trim_vacant(StackPool& stacks, Stack& stack) {
  stacks.shorten_reach(stack, Stack::kShallowLimit, stack.values, stack.values);
}

}  // namespace

void* Fiber::address_in_image(const void* address) const {
  if (image == nullptr) return const_cast<void*>(address);
  return translate(address, *image, values, image->bytes() + image->machine_bytes);
}

void* Fiber::address_in_stack(const void* found) const {
  if (image == nullptr) return const_cast<void*>(found);
  return translate(found, *image, image->bytes() + image->machine_bytes, values);
}

size_t Fiber::limit() const {
  if (side_stack == nullptr) return stack->limit;
  return std::min(stack->limit, bytes_at(values) - bytes_at(machine_frames_begin()) + side_stack->limit);
}

const void* Fiber::machine_frames_begin() const {
  if (side_stack != nullptr) return std::bit_cast<const void*>(std::bit_cast<uintptr_t>(side_stack->values) + detour);
  return context != nullptr ? context : values;
}

size_t Fiber::held_bytes() const {
  size_t bytes = image != nullptr ? image->capacity : 0;
  if (stack != nullptr && !is_displaced) bytes += kBytesOfOccupiedStack + stack->reach - Stack::kShallowLimit;
  return bytes;
}

void Fiber::scan(const void* begin, const void* end, gc::RootVisitor& visitor) const {
  if (side_stack != nullptr && side_stack->holds(begin) && !side_stack->holds(end)) {
    visitor.conservative(begin, side_stack->values);
    begin = machine_frames_begin();
  }
  visitor.conservative(find(begin), find(end));
}

bool Thread::acquire_fiber() {
  StackPool& stacks = runtime->stacks;
  Stack* stack = is_main() ? stacks.take_for_main_thread() : is_root() ? stacks.take() : stacks.join();
  if (stack == nullptr) return false;
  fiber.stack = stack;
  fiber.values = stack->values;
  fiber.is_displaced = stack->occupant != nullptr;
  if (!fiber.is_displaced) stack->occupant = this;
  next_with_fiber = std::exchange(runtime->threads_with_fiber, this);
  if (next_with_fiber != nullptr) next_with_fiber->previous_with_fiber = this;
  drop_frames();
  return true;
}

void Thread::release_fiber() {
  if (!fiber) return;
  (previous_with_fiber != nullptr ? previous_with_fiber->next_with_fiber : runtime->threads_with_fiber) =
      next_with_fiber;
  if (next_with_fiber != nullptr) next_with_fiber->previous_with_fiber = previous_with_fiber;
  previous_with_fiber = next_with_fiber = nullptr;
  if (runtime->profile_probe != nullptr) runtime->profile_probe->on_thread_end(*this);
  drop_machine_frames();
  if (!fiber.is_displaced) {
    fiber.stack->occupant = nullptr;
    trim_vacant(runtime->stacks, *fiber.stack);
  }
  if (fiber.image != nullptr) runtime->stacks.give_back(fiber.image);
  runtime->stacks.leave(*fiber.stack);
  fiber = {};
  top = {};
}

void Thread::drop_machine_frames() {
  if (!fiber.is_displaced && kSanitizesAddresses && fiber.stack->holds(fiber.machine_frames_begin()))
    unpoison_stack(fiber.machine_frames_begin(), fiber.values);
  if (Stack* side = fiber.side_stack) {
    if (side->holds(fiber.context)) unpoison_stack(fiber.context, side->values);
    leave_side_stack();
  }
  fiber.context = nullptr;
}

void Thread::leave_side_stack() {
  fiber.detour = 0;
  fiber.side_stack->occupant = nullptr;
  runtime->stacks.leave(*std::exchange(fiber.side_stack, nullptr));
}

void Thread::displace(const Value* values_end) {
  WEFT_ASSERT(fiber.stack->occupant == this);
  const char* begin = __builtin_align_down(bytes_at(fiber.machine_frames_begin()), alignof(StackImage));
  const char* end = bytes_at(std::max<const Value*>(values_end, fiber.values));
  fiber.image = runtime->stacks.take_image(end - begin);
  StackImage& image = *fiber.image;
  image.machine_bytes = bytes_at(fiber.values) - begin;
  image.value_bytes = end - bytes_at(fiber.values);
  unpoison_stack(begin, fiber.values);
  std::memcpy(image.bytes(), begin, end - begin);
  if (fiber.reach > Stack::kShallowLimit) shorten_reach(values_end);
  fiber.is_displaced = true;
  fiber.stack->occupant = nullptr;
}

void Thread::put_back() {
  Stack& stack = *fiber.stack;
  if (Thread* occupant = stack.occupant) {
    WEFT_CHECK(occupant->status != Status::Running || occupant->fiber.side_stack != nullptr);
    occupant->displace(occupant->first_free_slot());
  }
  stack.occupant = this;
  fiber.is_displaced = false;
  if (fiber.reach > stack.reach) runtime->stacks.extend_reach(stack, fiber.reach);
  StackImage* image = std::exchange(fiber.image, nullptr);
  if (image == nullptr) return;
  std::memcpy(reinterpret_cast<char*>(fiber.values) - image->machine_bytes, image->bytes(),
              image->machine_bytes + image->value_bytes);
  runtime->stacks.give_back(image);
}

size_t Thread::bytes_used_until(const Value* end) const {
  uintptr_t begin = this == running_thread     ? machine::stack_pointer()
                    : fiber.context != nullptr ? reinterpret_cast<uintptr_t>(fiber.context)
                                               : reinterpret_cast<uintptr_t>(fiber.values);
  return reinterpret_cast<uintptr_t>(end) - begin - fiber.detour;
}

bool Thread::has_room_until(const Value* end) {
  size_t used = bytes_used_until(end);
  if (used <= stack_limit) return true;
  size_t reach = std::min(std::bit_ceil(used), fiber.limit());
  if (used > reach || stack_limit > fiber.reach || !reserve_reach(*this, reach)) return false;
  stack_limit = fiber.reach = reach;
  runtime->arm_poll(*this);
  return true;
}

void Thread::shorten_reach(const Value* values_end) {
  size_t used = bytes_used_until(values_end);
  if (used >= fiber.reach) return;
  size_t reach = std::min<size_t>(__builtin_align_up(used + 1, Stack::kShallowLimit), fiber.reach);
  stack_limit -= fiber.reach - reach;  // It keeps any room for handling an overflow.
  fiber.reach = reach;
}

void trim_stacks(StackPool& stacks, bool spares_none) {
  // Backwards, since a stack that becomes shallow leaves the list.
  for (size_t index = stacks.deep_stacks().size(); index-- > 0;) {
    Stack& stack = *stacks.deep_stacks()[index];
    Thread* thread = stack.occupant;
    if (thread == nullptr) {
      trim_vacant(stacks, stack);
    } else if (!thread->is_active() && (spares_none || !thread->references_are_stale)) {
      const Fiber& fiber = thread->fiber;
      const Value* end = std::max(thread->first_free_slot(), fiber.values);
      thread->shorten_reach(end);
      if (&stack == fiber.side_stack) {
        stacks.shorten_reach(stack, fiber.reach, fiber.context, stack.values);
      } else {
        stacks.shorten_reach(stack, fiber.reach, fiber.machine_frames_begin(), end);
      }
    }
  }
}

}  // namespace weft
