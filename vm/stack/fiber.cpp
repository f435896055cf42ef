#include "vm/stack/fiber.h"

#include <sys/mman.h>

#include "gc/poison.h"

namespace weft {
namespace {

constexpr size_t kMaxSpareFibers = 1024;
constexpr size_t kPage = 4096;
constexpr size_t kOffsetInPage = 2560;  // Machine frames take the larger part of the shared page.

size_t half_size(const Fiber& fiber) { return fiber.limit + Fiber::kSlack; }
char* start_of(const Fiber& fiber) { return reinterpret_cast<char*>(fiber.values) - kOffsetInPage - half_size(fiber); }
size_t size_of(const Fiber& fiber) { return 2 * half_size(fiber) + kPage; }

}  // namespace

FiberPool::~FiberPool() {
  for (const Fiber& fiber : spare_) munmap(start_of(fiber), size_of(fiber));
}

Fiber FiberPool::acquire(size_t limit) {
  Fiber fiber{.limit = limit};
  if (!spare_.empty() && spare_.back().limit == limit) {
    fiber.values = spare_.back().values;
    spare_.pop_back();
    return fiber;
  }
  void* start = mmap(nullptr, size_of(fiber), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (start == MAP_FAILED) return {};
  fiber.values = reinterpret_cast<Value*>(static_cast<char*>(start) + half_size(fiber) + kOffsetInPage);
  return fiber;
}

void FiberPool::release(Fiber& fiber) {
  unpoison_stack(fiber.context, fiber.values);
  if (fiber.reach > Fiber::kShallowLimit || spare_.size() == kMaxSpareFibers) {
    munmap(start_of(fiber), size_of(fiber));
  } else {
    spare_.push_back({.values = fiber.values, .limit = fiber.limit});
  }
  fiber = {};
}

}  // namespace weft
