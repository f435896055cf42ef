#include "vm/stack/fiber.h"

#include <sys/mman.h>

#include <atomic>

#include "gc/poison.h"
#include "gc/system_memory.h"

namespace weft {
namespace {

constexpr size_t kMaxSpareFibers = 1024;
constexpr size_t kPage = 4096;
constexpr size_t kOffsetInPage = 2560;  // Machine frames take the larger part of the shared page.

// Under `ulimit -v`, fibers have their usual size until they take this part of it. The rest are cramped ones.
constexpr size_t kShareOfAddressSpace = 4;
constexpr size_t kCrampedLimit = size_t{1} << 20, kCrampedSlack = size_t{4} << 20;

std::atomic<size_t> bytes_of_all_fibers = 0;

size_t half_size(const Fiber& fiber) {
  return fiber.limit + (fiber.limit == kCrampedLimit ? kCrampedSlack : Fiber::kSlack);
}
char* start_of(const Fiber& fiber) { return reinterpret_cast<char*>(fiber.values) - kOffsetInPage - half_size(fiber); }
size_t size_of(const Fiber& fiber) { return 2 * half_size(fiber) + kPage; }

void unmap(const Fiber& fiber) {
  munmap(start_of(fiber), size_of(fiber));
  bytes_of_all_fibers -= size_of(fiber);
}

}  // namespace

FiberPool::FiberPool()
    : room_for_usual_(gc::address_space_limit().value_or(SIZE_MAX) / kShareOfAddressSpace),
      has_data_limit_(gc::data_limit().has_value()) {}

FiberPool::~FiberPool() {
  for (const Fiber& fiber : spare_) unmap(fiber);
}

Fiber FiberPool::acquire(size_t limit) {
  if (!spare_.empty()) {
    Fiber fiber = spare_.back();
    spare_.pop_back();
    return fiber;
  }
  Fiber fiber{.limit = limit};
  if (bytes_of_all_fibers + size_of(fiber) > room_for_usual_) fiber.limit = kCrampedLimit;
  // `ulimit -d` counts a whole mapping, touched or not, unless that flag makes it a stack. But the kernel keeps stacks
  // apart, so that each is one of the 65,530 mappings, where plain neighbours merge.
  int as_stack = has_data_limit_ ? MAP_GROWSDOWN : 0;
  void* start = mmap(nullptr, size_of(fiber), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK | as_stack, -1, 0);
  if (start == MAP_FAILED) return {};
  bytes_of_all_fibers += size_of(fiber);
  fiber.values = reinterpret_cast<Value*>(static_cast<char*>(start) + half_size(fiber) + kOffsetInPage);
  return fiber;
}

void FiberPool::release(Fiber& fiber) {
  unpoison_stack(fiber.context, fiber.values);
  if (fiber.reach > Fiber::kShallowLimit || fiber.limit == Fiber::kMainLimit || spare_.size() == kMaxSpareFibers) {
    unmap(fiber);
  } else {
    spare_.push_back({.values = fiber.values, .limit = fiber.limit});
  }
  fiber = {};
}

}  // namespace weft
