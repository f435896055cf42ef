#include "vm/stack/stack_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>

#include "gc/poison.h"
#include "gc/spares.h"
#include "gc/system_memory.h"
#include "vm/stack/thread.h"

namespace weft {
namespace {

constexpr size_t kPage = 4096;
// Each stack begins at another offset in its page. Otherwise all would compete for the same few lines of the cache.
constexpr size_t kFirstOffsetInPage = 2560, kOffsetStep = 13 * 64;
constexpr size_t kBytesOfSurplusStack = 2 * kPage;  // A page, and its share of the page tables.

constexpr size_t kMaxUnshared = 1024;
constexpr size_t kHeapPerUnshared = size_t{256} << 10;  // The heap is not charged for them, so a small one gets fewer.
constexpr size_t kMaxShareable = 16;                    // Few enough to stay in the processor's cache.
constexpr size_t kKeptForNesting = Thread::kMaxNativeDepth;

// Under `ulimit -v`, stacks have their usual size until they take this part of it. The rest are cramped ones.
constexpr size_t kShareOfAddressSpace = 4;
constexpr size_t kCrampedLimit = size_t{1} << 20, kCrampedSlack = size_t{4} << 20;

std::atomic<size_t> bytes_of_all_stacks = 0;
constinit gc::Spares<Stack> main_stacks;

size_t half_size(size_t limit) { return limit + (limit == kCrampedLimit ? kCrampedSlack : Stack::kSlack); }
size_t size_for(size_t limit) { return 2 * half_size(limit) + kPage; }
char* start_of(const Stack& stack) {
  return __builtin_align_down(reinterpret_cast<char*>(stack.values), kPage) - half_size(stack.limit);
}

void unmap(Stack* stack) {
  munmap(start_of(*stack), size_for(stack->limit));
  bytes_of_all_stacks -= size_for(stack->limit);
  delete stack;
}

bool keep_for_next_runtime(Stack& stack) {
  if (stack.limit != Stack::kMainLimit || stack.reach != Stack::kShallowLimit || kSanitizesAddresses) return false;
  stack = {.values = stack.values, .limit = stack.limit};
  return main_stacks.keep(&stack);
}

void discard_pages_within(const void* begin, const void* end) {
  const auto* first = static_cast<const char*>(__builtin_align_up(begin, kPage));
  const auto* last = static_cast<const char*>(__builtin_align_down(end, kPage));
  if (first < last) madvise(const_cast<char*>(first), last - first, MADV_DONTNEED);
}

// Under stress, coroutines share whenever they can.
size_t max_unshared_for(const Options& options) {
  if (options.stress_gc || options.stress_deopt) return 1;
  return std::clamp<size_t>(options.max_heap / kHeapPerUnshared, 1, kMaxUnshared);
}

}  // namespace

bool Stack::holds(const void* address) const {
  return address >= start_of(*this) && address < start_of(*this) + size_for(limit);
}

StackPool::StackPool(gc::Heap& heap, const Options& options)
    : heap_(heap),
      max_unshared_(max_unshared_for(options)),
      room_for_usual_(gc::address_space_limit().value_or(SIZE_MAX) / kShareOfAddressSpace),
      has_data_limit_(gc::data_limit().has_value()) {}

StackPool::~StackPool() {
  for (const std::vector<Stack*>& unused : unused_) std::ranges::for_each(unused, unmap);
  if (main_ != nullptr && !keep_for_next_runtime(*main_)) unmap(main_);
  destroy(spare_image_);
}

Stack* StackPool::map(size_t limit) {
  // `ulimit -d` counts a whole mapping, touched or not, unless MAP_GROWSDOWN makes it a stack. The flag is used only
  // under that limit: the kernel merges plain neighbours, but each such stack takes one of the 65,530 mappings.
  int as_stack = has_data_limit_ ? MAP_GROWSDOWN : 0;
  void* start = mmap(nullptr, size_for(limit), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK | as_stack, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  madvise(start, size_for(limit), MADV_NOHUGEPAGE);  // MAP_STACK implies this only since Linux 6.7.
  bytes_of_all_stacks += size_for(limit);
  size_t offset = (kFirstOffsetInPage + mapped_count_ * kOffsetStep) % kPage;
  auto* values = reinterpret_cast<Value*>(static_cast<char*>(start) + half_size(limit) + offset);
  return new Stack{.values = values, .limit = limit};
}

bool StackPool::has_room_for_usual(size_t limit) const {
  return bytes_of_all_stacks + size_for(limit) <= room_for_usual_;
}

Stack* StackPool::take_for_main_thread() {
  if (main_ == nullptr) main_ = main_stacks.take();
  if (main_ == nullptr) main_ = map(has_room_for_usual(Stack::kMainLimit) ? Stack::kMainLimit : kCrampedLimit);
  if (main_ != nullptr) main_->members++;
  return main_;
}

Stack* StackPool::take_with_limit(size_t limit) {
  Stack* stack = nullptr;
  if (std::vector<Stack*>& unused = unused_with_limit(limit); !unused.empty()) {
    stack = unused.back();
    unused.pop_back();
  } else {
    if (limit == kCrampedLimit || has_room_for_usual(limit)) stack = map(limit);
    if (stack == nullptr) return nullptr;
    stack->is_surplus = ++mapped_count_ > max_unshared_ + kKeptForNesting;
    bool is_as_large_as_others = shareable_.empty() || limit >= shareable_.front()->limit;
    if (stack->is_surplus) {
      charge_.add(heap_, kBytesOfSurplusStack);
    } else if (shareable_.size() < kMaxShareable && is_as_large_as_others) {
      shareable_.push_back(stack);
    }
  }
  used_count_++;
  stack->members++;
  return stack;
}

Stack* StackPool::take() {
  Stack* stack = take_with_limit(Stack::kCoroutineLimit);
  return stack != nullptr ? stack : take_with_limit(kCrampedLimit);
}

// Stacks are shared in turn, so that coroutines which start together do not displace each other. But the last stack is
// used again if it is vacant, so that a series of short coroutines displaces nobody.
Stack* StackPool::find_shareable() {
  if (shareable_.empty()) return nullptr;
  if (Stack* last = shareable_[last_shared_]; last->members > 0 && last->occupant == nullptr) return last;
  for (size_t tries = shareable_.size(); tries > 0; tries--) {
    if (++last_shared_ == shareable_.size()) last_shared_ = 0;
    Stack* stack = shareable_[last_shared_];
    const Thread* occupant = stack->occupant;
    if (occupant == nullptr ? stack->members > 0 : !occupant->is_active() && occupant->fiber.stack == stack)
      return stack;
  }
  return nullptr;
}

Stack* StackPool::join() {
  if (used_count_ < max_unshared_) {
    if (Stack* stack = take_with_limit(Stack::kCoroutineLimit)) return stack;
  }
  Stack* stack = find_shareable();
  if (stack == nullptr) return take();
  stack->members++;
  return stack;
}

void StackPool::leave(Stack& stack) {
  if (--stack.members > 0 || &stack == main_) return;
  used_count_--;
  if (!stack.is_surplus) return unused_with_limit(stack.limit).push_back(&stack);
  shorten_reach(stack, Stack::kShallowLimit, stack.values, stack.values);
  charge_.remove(kBytesOfSurplusStack);
  mapped_count_--;
  unmap(&stack);
}

void StackPool::extend_reach(Stack& stack, size_t reach) {
  if (reach <= stack.reach) return;
  if (&stack == main_) {
    stack.reach = reach;
    return;
  }
  if (stack.reach == Stack::kShallowLimit) deep_.push_back(&stack);
  charge_.add(heap_, reach - std::exchange(stack.reach, reach));
}

void StackPool::shorten_reach(Stack& stack, size_t reach, const void* used_begin, const void* used_end) {
  if (reach >= stack.reach || &stack == main_) return;
  discard_pages_within(start_of(stack), used_begin);
  discard_pages_within(used_end, start_of(stack) + size_for(stack.limit));
  charge_.remove(std::exchange(stack.reach, reach) - reach);
  if (reach == Stack::kShallowLimit) std::erase(deep_, &stack);
}

StackImage* StackPool::take_image(size_t bytes) {
  if (spare_image_ != nullptr && bytes <= spare_image_->capacity && spare_image_->capacity <= bytes + bytes / 4)
    return std::exchange(spare_image_, nullptr);
  charge_.add(heap_, sizeof(StackImage) + bytes);
  return new (::operator new(sizeof(StackImage) + bytes)) StackImage{.capacity = static_cast<uint32_t>(bytes)};
}

void StackPool::give_back(StackImage* image) {
  destroy(image->capacity <= kPage ? std::exchange(spare_image_, image) : image);
}

void StackPool::destroy(StackImage* image) {
  if (image == nullptr) return;
  charge_.remove(sizeof(StackImage) + image->capacity);
  ::operator delete(image);
}

}  // namespace weft
