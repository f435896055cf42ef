// Keeps the memory of an ArrayBuffer allocated, even if the buffer is detached or collected meanwhile. That memory
// never moves and never shrinks, so with a hold another thread may use it. Only the script's thread makes and drops
// holds.
#pragma once

#include <cstdint>
#include <memory>

namespace weft::js {

struct ArrayBuffer;

struct ReleaseBufferMemory {
  void operator()(uint8_t* data);

  std::shared_ptr<void> lender = nullptr;  // Of a buffer that has borrowed its memory.
};
using BufferMemoryHold = std::unique_ptr<uint8_t, ReleaseBufferMemory>;

BufferMemoryHold hold_memory(const ArrayBuffer& buffer);  // Null if it is detached.

}  // namespace weft::js
