#include "jit/orc/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <utility>

#include "gc/log.h"
#include "jit/x86_64/target.h"

// The linker's names for the two ends of the executable or library that this file is in.
extern "C" [[gnu::visibility("hidden")]] const char kImageBegin[] asm("__ehdr_start"), kImageEnd[] asm("_end");

namespace weft::jit {
namespace {

size_t round_up(size_t size) { return (size + Arena::kAlignment - 1) & ~(Arena::kAlignment - 1); }

char* early_reservation = nullptr;

// From the highest place that will do, which leaves the most room for malloc to grow into.
char* reserve_near_image() {
  if (early_reservation != nullptr) return std::exchange(early_reservation, nullptr);
  auto begin = reinterpret_cast<intptr_t>(kImageBegin);
  auto end = reinterpret_cast<intptr_t>(kImageEnd);
  constexpr auto kStep = static_cast<intptr_t>(Arena::kSize);
  for (intptr_t place = (begin + target::kJumpReach) / kStep * kStep - kStep;
       place > 0 && place > end - target::kJumpReach; place -= kStep) {
    void* start = mmap(std::bit_cast<void*>(place), Arena::kSize, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    if (start != MAP_FAILED) return static_cast<char*>(start);
  }
  return nullptr;
}

// These two put the executable view at `place`, and give a second view of the same pages, or MAP_FAILED.

// perf names code only in anonymous memory, and `ulimit -f` does not limit it.
void* map_anonymous_twice(char* place) {
  void* first =
      mmap(place, Arena::kSize, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
  return first != MAP_FAILED ? mremap(first, 0, Arena::kSize, MREMAP_MAYMOVE) : MAP_FAILED;
}

// For valgrind, which cannot map anonymous memory twice.
void* map_file_twice(char* place) {
  int file = memfd_create("weft-code", MFD_CLOEXEC);
  if (file < 0) return MAP_FAILED;
  bool has_first = ftruncate(file, Arena::kSize) == 0 &&
                   mmap(place, Arena::kSize, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
  void* second = has_first ? mmap(nullptr, Arena::kSize, PROT_NONE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return second;
}

}  // namespace

bool is_in_own_image(const void* address) { return address >= kImageBegin && address < kImageEnd; }

// The system's own choice is nearly always just below the libraries, and never in the way of the stack.
void Arena::reserve_addresses() {
  void* start = mmap(nullptr, kSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return;
  auto place = reinterpret_cast<intptr_t>(start);
  bool is_near = place > reinterpret_cast<intptr_t>(kImageEnd) - target::kJumpReach &&
                 place + intptr_t{kSize} < reinterpret_cast<intptr_t>(kImageBegin) + target::kJumpReach;
  if (!is_near) munmap(start, kSize);
  early_reservation = is_near ? static_cast<char*>(start) : reserve_near_image();
}

void Arena::release_addresses() {
  if (early_reservation != nullptr) munmap(std::exchange(early_reservation, nullptr), kSize);
}

Arena::Arena() : executable_(reserve_near_image()) {
  if (executable_ != nullptr && map_views()) {
    free_[executable_] = kSize;
  } else {
    unmap_views();
    WEFT_LOG(Warning, "the system gives no memory for compiled code; scripts will be interpreted");
  }
}

Arena::~Arena() { unmap_views(); }

bool Arena::map_views() {
  void* second = map_anonymous_twice(executable_);
  if (second == MAP_FAILED && errno == EINVAL) second = map_file_twice(executable_);
  if (second == MAP_FAILED) return false;
  writable_ = static_cast<char*>(second);
  return mprotect(writable_, kSize, PROT_READ | PROT_WRITE) == 0;
}

void Arena::unmap_views() {
  for (char** view : {&executable_, &writable_})
    if (*view != nullptr) munmap(std::exchange(*view, nullptr), kSize);
}

char* Arena::allocate(size_t size) {
  size = round_up(size);
  for (auto [start, length] : free_) {
    if (length < size) continue;
    free_.erase(start);
    if (length > size) free_[start + size] = length - size;
    reach_ = std::max<size_t>(reach_, start + size - executable_);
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

// The parent makes the copy, since it may write again before the child has run.
void Arena::before_fork() { copy_for_child_.assign(writable_, writable_ + reach_); }

void Arena::after_fork(bool is_child) {
  std::vector<char> copy = std::move(copy_for_child_);
  if (!is_child || writable_ == nullptr) return;
  munmap(writable_, kSize);
  if (!map_views()) give_up_for_lack_of_memory();
  std::ranges::copy(copy, writable_);
}

}  // namespace weft::jit
