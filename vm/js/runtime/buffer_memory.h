// Keeps the memory of an ArrayBuffer allocated, even if the buffer is detached or collected meanwhile. That memory
// never moves and never shrinks, so with a hold another thread may use it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "vm/stack/result.h"

namespace weft::js {

struct ArrayBuffer;

struct ReleaseBufferMemory {
  void operator()(uint8_t* data);

  std::shared_ptr<void> lender = nullptr;  // Set if the buffer has borrowed its memory.
};
using BufferMemoryHold = std::unique_ptr<uint8_t, ReleaseBufferMemory>;

BufferMemoryHold hold_memory(const ArrayBuffer& buffer);  // Null if it is detached.

// The memory of a buffer, on its way to another runtime. Unless it is shared, the sender detaches its own buffer.
struct LentBuffer {
  static LentBuffer of(const ArrayBuffer& buffer);  // The buffer must not be detached.
  Result<ArrayBuffer*> receive(Thread& thread) const;

  BufferMemoryHold memory;
  uint64_t byte_length;
  std::optional<uint64_t> max_byte_length;
  bool is_shared;
};

// Each thread has its own ArrayBuffer for a piece of shared memory, and its views cache their lengths. So a thread sees
// that another has grown the memory only at `notice_growth`, which is called wherever threads can synchronize.
bool grow_shared_memory(ArrayBuffer& buffer, uint64_t byte_length);  // False if it is longer already.
void notice_growth(Thread& thread);

}  // namespace weft::js
