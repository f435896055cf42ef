#include "jit/orc/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "gc/log.h"

namespace weft::jit {
namespace {

size_t round_up(size_t size) { return (size + Arena::kAlignment - 1) & ~(Arena::kAlignment - 1); }

char* map_near_executable(int sharing, int file) {
  // From the far end, which leaves the most room for malloc to grow into.
  uintptr_t origin = reinterpret_cast<uintptr_t>(&map_near_executable) & ~(Arena::kSize - 1);
  for (uintptr_t distance = (uintptr_t{1} << 31) - 2 * Arena::kSize; distance > 0; distance -= Arena::kSize) {
    void* start = mmap(std::bit_cast<void*>(origin + distance), Arena::kSize, PROT_READ | PROT_EXEC,
                       sharing | MAP_FIXED_NOREPLACE, file, 0);
    if (start != MAP_FAILED) return static_cast<char*>(start);
  }
  return nullptr;
}

int create_file() {
  int file = memfd_create("weft-code", MFD_CLOEXEC);
  if (file < 0 || ftruncate(file, Arena::kSize) == 0) return file;
  close(file);
  return -1;
}

}  // namespace

Arena::Arena(bool is_anonymous) {
  int file = is_anonymous ? -1 : create_file();
  int sharing = MAP_SHARED | (is_anonymous ? MAP_ANONYMOUS : 0);
  if (is_anonymous || file >= 0) {
    executable_ = map_near_executable(sharing, file);
    void* writable = is_anonymous ? mremap(executable_, 0, kSize, MREMAP_MAYMOVE)
                                  : mmap(nullptr, kSize, PROT_NONE, sharing, file, 0);
    if (writable != MAP_FAILED && mprotect(writable, kSize, PROT_READ | PROT_WRITE) == 0)
      writable_ = static_cast<char*>(writable);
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
void Arena::before_fork() {
  if (writable_ == nullptr) return;
  copy_for_child_ = create_file();
  if (copy_for_child_ >= 0 && std::cmp_not_equal(pwrite(copy_for_child_, writable_, reach_, 0), reach_))
    close(std::exchange(copy_for_child_, -1));
}

void Arena::after_fork(bool is_child) {
  auto move_to_copy = [&](char* view, int access) {
    return mmap(view, kSize, access, MAP_SHARED | MAP_FIXED, copy_for_child_, 0) != MAP_FAILED;
  };
  if (is_child && writable_ != nullptr &&
      !(move_to_copy(executable_, PROT_READ | PROT_EXEC) && move_to_copy(writable_, PROT_READ | PROT_WRITE))) {
    WEFT_LOG(Error, "the system gives a forked process no memory for its compiled code");
    _exit(EXIT_FAILURE);
  }
  if (copy_for_child_ >= 0) close(std::exchange(copy_for_child_, -1));
}

}  // namespace weft::jit
