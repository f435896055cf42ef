// How one thread wakes another's event loop. libuv has a way of its own, but there the thread that is woken spins until
// the one that woke it runs again, which is slow whenever they share a core.
#pragma once

#include <cstdint>
#include <memory>

namespace weft::js::node {

struct Doorbell;

// Any thread may hold a copy, and ring it, even after its handle has gone. Rings may be merged.
struct Bell {
  void ring() const;  // An empty one does nothing.

  std::shared_ptr<Doorbell> doorbell;
  uint64_t handle = 0;
};

}  // namespace weft::js::node
