// Finding things in the frame of a script function.
#pragma once

#include "vm/bytecode/code.h"
#include "vm/stack/frame_layout.h"
#include "vm/stack/result.h"

namespace weft {

WEFT_INLINE Function& function_of(Value* base) { return *FrameHeader::of(base).function; }
WEFT_INLINE uint32_t vararg_count_of(Value* base) { return FrameHeader::of(base).vararg_count; }
// How many values the frame's last open instruction produced.
WEFT_INLINE uint32_t open_count_of(Value* base) { return FrameHeader::of(base).open_count; }
WEFT_INLINE void set_open_count(Value* base, uint32_t count) { FrameHeader::of(base).open_count = count; }

WEFT_INLINE Code& code_of(const Function& function) {
  WEFT_ASSERT(function.executable->is_script());
  return *static_cast<Code*>(function.executable);
}
WEFT_INLINE Code& code_of(Value* base) { return code_of(*FrameHeader::of(base).function); }

WEFT_INLINE uint32_t position_of(const Code& code, const Instruction* instruction) {
  return static_cast<uint32_t>(reinterpret_cast<const char*>(instruction) - reinterpret_cast<const char*>(&code));
}
WEFT_INLINE const Instruction* instruction_at(const Code& code, uint32_t position) {
  return reinterpret_cast<const Instruction*>(reinterpret_cast<const char*>(&code) + position);
}

// A site is the word in which a frame says which tier it runs in, and at which instruction.
WEFT_INLINE uint64_t site_of(FrameKind kind, const Code& code, const Instruction* instruction) {
  return Link::site(kind, position_of(code, instruction));
}
WEFT_INLINE const Instruction* instruction_at_site(const Code& code, uint64_t site) {
  return instruction_at(code, static_cast<uint32_t>(site >> 32));
}

WEFT_INLINE Value* varargs_of(Value* base) { return base - kHeaderSlots - FrameHeader::of(base).vararg_count; }

// Where the caller put the arguments. Its Link is below them, and the results go there.
WEFT_INLINE Value* arguments_of(Value* base, const Code& code) {
  return code.description.is_variadic ? varargs_of(base) - code.description.parameter_count : base;
}

WEFT_INLINE void pad_with(Tag tag, Value* values, size_t count, size_t wanted) {
#pragma clang loop unroll(disable)
  for (; count < wanted; count++) values[count] = {tag, 0};
}
WEFT_INLINE void pad_with_nil(Value* values, size_t count, size_t wanted) { pad_with(Tag::Nil, values, count, wanted); }

// The ranges may overlap if `to` is the lower.
WEFT_INLINE void copy_values(Value* to, const Value* from, size_t count) {
  WEFT_ASSERT(to <= from || to >= from + count);
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < count; i++) to[i] = from[i];
}

// Builds a variadic function's own header and parameters above its arguments, and returns its base.
WEFT_INLINE Value* enter_variadic_frame(Value* arguments, size_t count, size_t parameters, Tag padding = Tag::Nil) {
  pad_with(padding, arguments, count, parameters);
  size_t extra = count > parameters ? count - parameters : 0;
  Value* base = arguments + parameters + extra + kHeaderSlots;
  FrameHeader::of(base).function = FrameHeader::of(arguments).function;
  FrameHeader::of(base).vararg_count = static_cast<uint32_t>(extra);
  copy_values(base, arguments, parameters);
  return base;
}

// Returns values to the caller that passed `arguments`.
WEFT_INLINE Returned return_values(Value* arguments, const Value* values, size_t count) {
  if (count == 0) return Returned::none();
  Value first = values[0];
  copy_values(arguments - kHeaderSlots + 1, values + 1, count - 1);
  return {first, count};
}

}  // namespace weft
