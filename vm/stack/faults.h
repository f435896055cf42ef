// Bounds checks that the processor does. A language reserves every address that its code can form, and opens only those
// that are in bounds. If optimized code touches any other, the signal handler rebuilds its frames with empty registers,
// and Language::raise_fault raises an error in the innermost.
//
// The handler is installed with the first guarded region, and only under Options::may_catch_faults. Any fault that is
// not of this kind goes to the handler that was there before.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

class GuardedRegion {
 public:
  GuardedRegion(size_t size, bool catches_faults);  // All closed. `begin` is null if the system refuses.
  GuardedRegion(const GuardedRegion&) = delete;
  GuardedRegion& operator=(const GuardedRegion&) = delete;
  ~GuardedRegion();

  [[nodiscard]] bool open(size_t size) const;  // Makes the first `size` bytes accessible. New ones are zero.
  uint8_t* begin() const { return begin_; }
  size_t size() const { return size_; }
  bool catches_faults() const { return catches_faults_; }

 private:
  uint8_t* begin_ = nullptr;
  size_t size_;
  bool catches_faults_;
};

}  // namespace weft
