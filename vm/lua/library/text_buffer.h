// Builds a string piece by piece. Running out of room is remembered and reported at the end, so appends need no check.
#pragma once

#include <cstdlib>
#include <cstring>
#include <string_view>

#include "vm/stack/thread.h"

namespace weft::lua {

class TextBuffer {
 public:
  TextBuffer() {}  // NOLINT(modernize-use-equals-default): `TextBuffer{}` must not clear the inline bytes.
  TextBuffer(const TextBuffer&) = delete;
  TextBuffer& operator=(const TextBuffer&) = delete;
  ~TextBuffer() {
    if (begin_ != inline_) std::free(begin_);
  }

  // Room for `count` more bytes, to be followed by `advance`. Null if there is none.
  WEFT_INLINE char* reserve(size_t count) {
    return count <= static_cast<size_t>(limit_ - end_) || grow(count) ? end_ : nullptr;
  }
  void advance(size_t count) { end_ += count; }

  WEFT_INLINE void append(char byte) {
    if (end_ != limit_ || grow(1)) *end_++ = byte;
  }
  WEFT_INLINE void append(std::string_view text) {
    if (text.size() == 1) return append(text[0]);
    if (text.empty() || !reserve(text.size())) return;
    std::memcpy(end_, text.data(), text.size());
    end_ += text.size();
  }
  void fill(size_t count, char byte) {
    if (count == 0 || !reserve(count)) return;
    std::memset(end_, byte, count);
    end_ += count;
  }
  void append_number(Value number);

  size_t size() const { return end_ - begin_; }
  std::string_view view() const { return {begin_, size()}; }
  bool has_failed() const { return failure_ != Failure::None; }
  Result<Value> finish(Thread& thread) const;

 private:
  enum class Failure : uint8_t { None, TooLarge, NoMemory };

  bool grow(size_t count);

  char inline_[512];
  char* begin_ = inline_;
  char* end_ = inline_;
  char* limit_ = inline_ + sizeof inline_;
  Failure failure_ = Failure::None;
  gc::Charge charge_;
};

Thrown raise_string_too_large(Thread& thread);

}  // namespace weft::lua
