// No C++ exception crosses the VM. What can fail returns a Result; the error itself waits in the Thread.
#pragma once

#include <utility>

#include "vm/object/value.h"

namespace weft {

// Proof that an error has been raised. It converts to any Result.
struct [[nodiscard]] Thrown {};

template <class T>
class [[nodiscard]] Result {
 public:
  Result(Thrown) {}
  Result(T value) : value_(std::move(value)), threw_(false) {}
  bool threw() const { return threw_; }
  T value() { return std::move(value_); }

 private:
  T value_{};
  bool threw_ = true;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Thrown) : threw_(true) {}
  bool threw() const { return threw_; }
  void value() const {}

 private:
  bool threw_ = false;
};

template <>
class [[nodiscard]] Result<Value> {
 public:
  Result(Thrown) : value_(Value::absent()) {}
  Result(Value value) : value_(value) {}
  template <class Cell>
  Result(Cell* cell) : value_(cell) {}
  bool threw() const { return value_.is_absent(); }
  Value value() const { return value_; }

 private:
  Value value_;
};

// What a call returns, in two registers: its first result (nil if it has none) and how many there are.
// The others are on the value stack: see frame_layout.h.
struct [[nodiscard]] Returned {
  static constexpr unsigned kCountShift = 8;

  Returned() = default;
  Returned(Thrown) : payload(0), word(-1) {}
  Returned(Value first, size_t count = 1)
      : payload(first.payload()), word(static_cast<int64_t>(count << kCountShift | static_cast<size_t>(first.tag()))) {}
  Returned(Result<Value> result) : Returned(result.threw() ? Returned(Thrown{}) : Returned(result.value())) {}
  static Returned none() { return {Value::nil(), 0}; }

  bool threw() const { return word < 0; }
  Value value() const { return {static_cast<Tag>(word & 0xff), payload}; }
  uint32_t count() const { return static_cast<uint32_t>(word >> kCountShift); }

  uint64_t payload;
  int64_t word;
};

}  // namespace weft

#define TRY(expression)                   \
  ({                                      \
    auto&& weft_result = (expression);    \
    if (weft_result.threw()) [[unlikely]] \
      return ::weft::Thrown{};            \
    weft_result.value();                  \
  })
