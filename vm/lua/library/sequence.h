// An argument of a table function: a table, or anything with the metamethods to act as one.
#pragma once

#include "vm/lua/library/support.h"

namespace weft::lua {

class Sequence {
 public:
  enum Need : uint8_t { kRead = 1, kWrite = 2, kLength = 4, kEverything = kRead | kWrite | kLength };

  Sequence() = default;

  WEFT_INLINE static Result<Sequence> check(Thread& thread, Arguments arguments, size_t index, unsigned needs) {
    Value value = arguments[index];
    if (!value.is_object() && !can_act_as_table(thread, value, needs)) [[unlikely]]
      return raise_argument_type_error(thread, arguments, index, "table");
    return Sequence(thread, value);
  }

  // The table, if no metamethod has a say in its elements or its length.
  Object* plain() const { return plain_; }

  WEFT_INLINE Result<Value> get(int64_t index) const {
    if (plain_) [[likely]]
      return plain_->get_integer(index);
    return lua::get(*thread_, value_, Value::integer(index));
  }
  WEFT_INLINE Result<void> set(int64_t index, Value element) const {
    if (!plain_) [[unlikely]]
      return lua::set(*thread_, value_, Value::integer(index), element);
    if (plain_->set_integer(*thread_->runtime, index, element)) [[likely]]
      return {};
    return raise_out_of_memory(*thread_);
  }
  WEFT_INLINE Result<int64_t> length() const { return plain_ ? plain_->border() : integer_length(*thread_, value_); }

  // The slots of a plain table from `first` to `last`, if all are among its dense elements; otherwise null.
  WEFT_INLINE Slot* dense(int64_t first, int64_t last) const {
    return plain_ && first >= 0 && first <= last && last < plain_->elements->capacity ? &(*plain_->elements)[first]
                                                                                      : nullptr;
  }

  WEFT_INLINE Sequence(Thread& thread, Value value) : thread_(&thread), value_(value) {
    constexpr uint8_t kOverrides =
        override_bit(Override::Index) | override_bit(Override::NewIndex) | override_bit(Override::Length);
    if (value.is_object() && (value.as_object()->shape->overrides & kOverrides) == 0) plain_ = value.as_object();
  }

 private:
  static bool can_act_as_table(Thread& thread, Value value, unsigned needs);
  static Result<int64_t> integer_length(Thread& thread, Value value);

  Thread* thread_ = nullptr;
  Value value_;
  Object* plain_ = nullptr;
};

}  // namespace weft::lua
