#include "jit/orc/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>

#include "gc/log.h"

namespace weft::jit {
namespace {

size_t round_up(size_t size) { return (size + Arena::kAlignment - 1) & ~(Arena::kAlignment - 1); }

char* map_near_executable(int file) {
  // From the far end, which leaves the most room for malloc to grow into.
  uintptr_t origin = reinterpret_cast<uintptr_t>(&map_near_executable) & ~(Arena::kSize - 1);
  for (uintptr_t distance = (uintptr_t{1} << 31) - 2 * Arena::kSize; distance > 0; distance -= Arena::kSize) {
    void* start = mmap(std::bit_cast<void*>(origin + distance), Arena::kSize, PROT_READ | PROT_EXEC,
                       MAP_SHARED | MAP_FIXED_NOREPLACE, file, 0);
    if (start != MAP_FAILED) return static_cast<char*>(start);
  }
  return nullptr;
}

}  // namespace

Arena::Arena() {
  int file = memfd_create("weft-code", MFD_CLOEXEC);
  if (file >= 0 && ftruncate(file, kSize) == 0) {
    executable_ = map_near_executable(file);
    void* writable = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (writable != MAP_FAILED) writable_ = static_cast<char*>(writable);
  }
  if (file >= 0) close(file);
  if (executable_ != nullptr && writable_ != nullptr) {
    free_[executable_] = kSize;
  } else {
    WEFT_LOG(Warning, "the system gives no memory for compiled code; scripts will be interpreted");
  }
}

Arena::~Arena() {
  if (executable_ != nullptr) munmap(executable_, kSize);
  if (writable_ != nullptr) munmap(writable_, kSize);
}

char* Arena::allocate(size_t size) {
  size = round_up(size);
  for (auto [start, length] : free_) {
    if (length < size) continue;
    free_.erase(start);
    if (length > size) free_[start + size] = length - size;
    return start;
  }
  return nullptr;
}

void Arena::free(char* start, size_t size) {
  size = round_up(size);
  if (auto after = free_.extract(start + size)) size += after.mapped();
  auto before = free_.lower_bound(start);
  if (before != free_.begin() && (--before)->first + before->second == start) {
    before->second += size;
  } else {
    free_[start] = size;
  }
}

}  // namespace weft::jit
