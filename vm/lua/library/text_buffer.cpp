#include "vm/lua/library/text_buffer.h"

#include <algorithm>

#include "vm/lua/library/support.h"
#include "vm/lua/numbers.h"

namespace weft::lua {

void TextBuffer::append_number(Value number) {
  NumberBuffer digits;
  append(format_number(number, digits));
}

Result<Value> TextBuffer::finish(Thread& thread) const {
  if (failure_ == Failure::TooLarge) return raise_string_too_large(thread);
  if (failure_ == Failure::NoMemory) return raise_out_of_memory(thread);
  return make_string(thread, view());
}

bool TextBuffer::grow(size_t count) {
  constexpr size_t kUnchargedBytes = 16 << 10;
  size_t used = size();
  if (count > String::kMaxLength - used) failure_ = Failure::TooLarge;
  if (has_failed()) return false;

  size_t capacity = std::clamp(2 * static_cast<size_t>(limit_ - begin_), used + count, String::kMaxLength);
  if (capacity > kUnchargedBytes) {
    // Near the heap's limit the buffer grows by less, to leave room for the string that it becomes.
    gc::Heap& heap = running_thread->runtime->heap;
    capacity = std::min(capacity, used + count + heap.room() / 8);
    if (!charge_.grow_to(heap, capacity)) failure_ = Failure::NoMemory;
    if (has_failed()) return false;
  }
  bool was_inline = begin_ == inline_;
  auto* bytes = static_cast<char*>(std::realloc(was_inline ? nullptr : begin_, capacity));
  if (!bytes) {
    failure_ = Failure::NoMemory;
    return false;
  }
  if (was_inline) std::memcpy(bytes, inline_, used);
  begin_ = bytes;
  end_ = bytes + used;
  limit_ = bytes + capacity;
  return true;
}

Thrown raise_string_too_large(Thread& thread) { return raise_error(thread, "resulting string too large"); }

}  // namespace weft::lua
