#include "gc/system_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "gc/container.h"
#include "gc/segment.h"

namespace weft::gc {
namespace {

// The executable, the arena of compiled code, the first stacks and malloc's arenas.
constexpr size_t kAddressSpaceForTheRest = size_t{640} << 20;

constexpr size_t kSpareBytes = 2 * Segment::kBytes;  // To align a segment takes that segment's size again.
std::atomic<void*> spare = nullptr;
std::atomic<bool> is_spare_spent = false;

std::optional<size_t> resource_limit(int resource) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

}  // namespace

size_t physical_memory() {
  return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

std::optional<size_t> address_space_limit() { return resource_limit(RLIMIT_AS); }
std::optional<size_t> data_limit() { return resource_limit(RLIMIT_DATA); }

std::optional<size_t> memory_limit() {
  static const std::optional<size_t> of_container = container_memory_limit();
  size_t least = std::min(of_container.value_or(SIZE_MAX), data_limit().value_or(SIZE_MAX));
  if (std::optional<size_t> bytes = address_space_limit())
    least = std::min(least, *bytes - std::min(*bytes / 2, kAddressSpaceForTheRest));
  return least != SIZE_MAX ? std::optional(least) : std::nullopt;
}

bool spare_memory::hold() {
  if (spare != nullptr) return true;
  void* mapped = mmap(nullptr, kSpareBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) return false;
  if (void* earlier = spare.exchange(mapped)) munmap(earlier, kSpareBytes);  // Another thread was quicker.
  is_spare_spent = false;
  return true;
}

bool spare_memory::release() {
  void* mapped = spare.exchange(nullptr);
  if (mapped == nullptr) return false;
  is_spare_spent = true;
  munmap(mapped, kSpareBytes);
  return true;
}

bool spare_memory::is_spent() { return is_spare_spent; }

}  // namespace weft::gc
