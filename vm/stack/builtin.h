// Functions written in C++. One has a frame like any other: its arguments, then whatever it pushes.
#pragma once

#include <span>

#include "vm/bytecode/instruction.h"
#include "vm/object/function.h"
#include "vm/stack/result.h"

namespace weft {

class Arguments {
 public:
  Arguments(Value* first, size_t count) : first_(first), count_(count) {}

  size_t size() const { return count_; }
  Value operator[](size_t index) const { return index < count_ ? first_[index] : Value::nil(); }
  std::span<Value> from(size_t index) const {
    return std::span(first_, count_).subspan(index < count_ ? index : count_);
  }
  Function& callee() const { return **reinterpret_cast<Function**>(first_ - 1); }

  // Several results. They overwrite the frame, so this must be the operand of `return`.
  template <class... Rest>
  Returned results(Value first, Rest... rest) const {
    Value* next = first_ - kHeaderSlots;
    ((*++next = Value(rest)), ...);
    return {first, 1 + sizeof...(rest)};
  }
  // Likewise, for values that are in this frame: arguments, or pushed.
  Returned results_in(std::span<const Value> values) const {
    if (values.empty()) return Returned::none();
    Value first = values[0];
    for (size_t i = 1; i < values.size(); i++) (first_ - kHeaderSlots)[i] = values[i];
    return {first, values.size()};
  }

 private:
  Value* first_;
  size_t count_;
};

WEFT_CONVENTION Returned enter_builtin(Thread* thread, Value* arguments, uintptr_t count, Executable* executable);

// Tells the optimizer which built-in it is looking at. Each language declares its own, and only the address counts.
struct IntrinsicId {};

struct Builtin : Executable {
  using Native = Returned (*)(Thread& thread, Arguments arguments);

  // While an opaque built-in calls script, its C++ frames are scanned conservatively, so it can keep cells in its
  // locals; but nothing can yield across it. A transparent built-in can be yielded across. It must keep its values in
  // its frame and own no resource, since a suspended coroutine is dropped without being unwound.
  enum Opacity : uint8_t { kOpaque, kTransparent };

  constexpr Builtin(const char* name, Native native, Opacity opacity = kOpaque, Role role = Role::Builtin)
      : Executable{enter_builtin, nullptr, role}, name(name), native(native), opacity(opacity) {}
  constexpr Builtin(const char* name, Native native, const IntrinsicId& id, Opacity opacity = kOpaque)
      : Builtin(name, native, opacity) {
    intrinsic = &id;
  }

  const char* name;  // In full, such as "math.floor", for tracebacks and profiles.
  Native native;
  const IntrinsicId* intrinsic = nullptr;  // Null if optimized code must always call it.
  Opacity opacity;
  bool shows_captures = false;  // Whether a program that inspects the function may see its captures.
};

constexpr Builtin showing_captures(Builtin builtin) {
  builtin.shows_captures = true;
  return builtin;
}

}  // namespace weft
