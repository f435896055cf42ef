// One reservation of address space. From a shared page in its middle, the machine stack grows down and the value stack
// grows up, so one subtraction measures both and a shallow coroutine touches one page. There is no guard page, since
// the kernel allows only 65,530 mappings; function entries check the distance instead.
#pragma once

#include <vector>

#include "vm/object/value.h"

namespace weft {

struct Fiber {
  static constexpr size_t kMainLimit = size_t{96} << 20;
  static constexpr size_t kCoroutineLimit = size_t{40} << 20;
  static constexpr size_t kShallowLimit = size_t{32} << 10;
  static constexpr size_t kSlack = size_t{8} << 20;  // On each side, for C++ code and for frames not yet checked.
  static constexpr size_t kHandlerRoom = size_t{256} << 10;  // Beyond the limit, for handling the overflow.

  explicit operator bool() const { return values != nullptr; }

  Value* values = nullptr;  // The bottom of both stacks.
  size_t limit = 0;
  void* context = nullptr;       // While it is not running.
  size_t reach = kShallowLimit;  // The limit so far. It doubles on demand, so that the heap can be told.
  size_t reserved = 0;           // What the heap has been told.
};

class FiberPool {
 public:
  FiberPool();
  FiberPool(const FiberPool&) = delete;
  FiberPool& operator=(const FiberPool&) = delete;
  ~FiberPool();

  // Its limit is lower if address space is scarce, and it is empty if there is none.
  Fiber acquire(size_t limit);
  void release(Fiber& fiber);

 private:
  const size_t room_for_usual_;  // In bytes, for the fibers of the whole process.
  const bool has_data_limit_;
  std::vector<Fiber> spare_;  // Only of coroutines.
};

}  // namespace weft
