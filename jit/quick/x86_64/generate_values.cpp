// Arithmetic, tests, loads and stores.
#include <utility>

#include "jit/quick/x86_64/generator.h"

namespace weft::jit::quick {
namespace {

// A float's operands are compared the other way round, so that a NaN fails as it should.
Flags flags_for(Test test) {
  switch (test) {
    case Test::Equal:
    case Test::SharesNoBit: return Flags::Equal;
    case Test::Less: return Flags::Less;
    case Test::LessEqual: return Flags::LessEqual;
    case Test::Below: return Flags::Below;
    case Test::BelowEqual: return Flags::BelowEqual;
    case Test::ProductOverflows: return Flags::Overflow;
    case Test::FloatLess: return Flags::Above;
    case Test::FloatLessEqual: return Flags::AboveEqual;
    case Test::FloatEqual: return Flags::NotEqual;  // The mask is not zero.
    case Test::Unordered: return Flags::Parity;
    default: return opposite(flags_for(opposite(test)));
  }
}

bool is_either_way(Test test, Test wanted) { return test == wanted || test == opposite(wanted); }

Form zero_extension(uint8_t bytes) {
  return bytes == 1 ? form::kZeroExtendByte : bytes == 2 ? form::kZeroExtendHalf : form::kMove;
}
Form sign_extension(uint8_t bytes) {
  return bytes == 1 ? form::kSignExtendByte : bytes == 2 ? form::kSignExtendHalf : form::kSignExtendWord;
}

}  // namespace

void Generator::compute(const Instruction& instruction) {
  Id result = instruction.result;
  switch (instruction.opcode) {
    case Opcode::Add: return arithmetic(instruction, form::kAdd);
    case Opcode::Subtract: return arithmetic(instruction, form::kSubtract);
    case Opcode::And: return arithmetic(instruction, form::kAnd);
    case Opcode::Or: return arithmetic(instruction, form::kOr);
    case Opcode::Xor: return arithmetic(instruction, form::kXor);
    case Opcode::Multiply: return binary(instruction, form::kMultiply, true);
    case Opcode::ShiftLeft: return shift(instruction, form::kShiftLeft);
    case Opcode::ShiftRight: return shift(instruction, form::kShiftRight);
    case Opcode::ShiftRightUnsigned: return shift(instruction, form::kShiftRightUnsigned);
    case Opcode::RotateLeft: return shift(instruction, form::kRotateLeft);
    case Opcode::Divide: return divide(instruction, form::kDivide, rax);
    case Opcode::DivideUnsigned: return divide(instruction, form::kDivideUnsigned, rax);
    case Opcode::Remainder: return divide(instruction, form::kDivide, rdx);
    case Opcode::ZeroExtend:
      return convert(instruction, zero_extension(instruction.bytes), instruction.bytes == 1 ? 1 : 4);
    case Opcode::SignExtend: return convert(instruction, sign_extension(instruction.bytes), 8);
    case Opcode::Reinterpret: {
      Location source = allocator_.locate(instruction.inputs[0]);
      return mover_.move(in(allocator_.define(result)), source);
    }
    // Which of two NaNs comes out depends on their order, and the lower tiers keep that.
    case Opcode::FloatAdd: return binary(instruction, form::kFloatAdd, false);
    case Opcode::FloatSubtract: return binary(instruction, form::kFloatSubtract, false);
    case Opcode::FloatMultiply: return binary(instruction, form::kFloatMultiply, false);
    case Opcode::FloatDivide: return binary(instruction, form::kFloatDivide, false);
    case Opcode::FloatAnd:
    case Opcode::FloatXor:
      mover_.move(in(kFloatScratch), allocator_.locate(instruction.inputs[1]));
      return encoder_.emit(instruction.opcode == Opcode::FloatAnd ? form::kFloatAnd : form::kFloatXor, 4,
                           allocator_.define_as_copy(result, instruction.inputs[0]), kFloatScratch);
    case Opcode::SquareRoot:
    case Opcode::NarrowFloat:
    case Opcode::WidenFloat: {
      // These instructions keep the upper part of their destination, and so wait for whatever last wrote it. Working in
      // place avoids that.
      Register reg = allocator_.define_as_copy(result, instruction.inputs[0]);
      bool is_root = instruction.opcode == Opcode::SquareRoot;
      return encoder_.emit(is_root                  ? form::kSquareRoot
                           : instruction.bytes == 8 ? form::kNarrowFloat
                                                    : form::kWidenFloat,
                           4, reg, reg);
    }
    case Opcode::Floor: return round(instruction, form::kRoundDown);
    case Opcode::Ceiling: return round(instruction, form::kRoundUp);
    case Opcode::ToFloat: {
      Operand source = allocator_.operand(instruction.inputs[0]);
      Register reg = allocator_.define(result);
      mover_.move(in(reg), {Location::kConstant, 0});
      return encoder_.emit(form::kToFloat, instruction.bytes, reg, source);
    }
    case Opcode::Truncate: return convert(instruction, form::kTruncate, 8);
    case Opcode::Address: {
      Operand address = address_of(instruction);
      return encoder_.emit(form::kAddress, 8, allocator_.define(result), address);
    }
    case Opcode::Load: return load(instruction);
    case Opcode::Store: return store(instruction);
    case Opcode::FrameAddress: return mover_.move(in(allocator_.define(result)), in(rbp));
    case Opcode::DataAddress:
      return encoder_.emit(form::kAddress, 8, allocator_.define(result), Encoder::data_at(instruction.number));
    case Opcode::Set: {
      Flags flags = test(instruction, prepare_test(instruction));
      return encoder_.emit(form::set_if(flags), 1, 0, allocator_.define(result));
    }
    case Opcode::Select: return select(instruction);
    default: check_failed("every opcode is generated", __FILE__, __LINE__);
  }
}

std::optional<int32_t> Generator::immediate_for(Id id, uint8_t bytes) const {
  const Variable& variable = program_.variables[id];
  bool fits = bytes < 8 || std::in_range<int32_t>(static_cast<int64_t>(variable.bits));
  return variable.is_constant && fits ? std::optional(static_cast<int32_t>(variable.bits)) : std::nullopt;
}

void Generator::emit_with_immediate(form::Arithmetic operation, uint8_t bytes, Register reg, int32_t immediate) {
  bool is_short = bytes > 1 && std::in_range<int8_t>(immediate);
  encoder_.emit(is_short ? form::kWithByteImmediate : form::sized(form::kWithImmediate, bytes), bytes, operation, reg);
  encoder_.emit_bytes(immediate, is_short ? 1 : std::min<size_t>(bytes, 4));
}

void Generator::arithmetic(Instruction instruction, form::Arithmetic operation) {
  Id left = instruction.inputs[0];
  std::optional<int32_t> immediate = immediate_for(instruction.inputs[1], instruction.bytes);
  if (!immediate) return binary(instruction, form::arithmetic(operation), operation != form::kSubtract);
  if (operation == form::kSubtract && *immediate != INT32_MIN) operation = form::kAdd, immediate = -*immediate;
  if (operation != form::kAdd || allocator_.can_overwrite(left))
    return emit_with_immediate(operation, instruction.bytes, allocator_.define_as_copy(instruction.result, left),
                               *immediate);
  Operand sum(allocator_.load(left), *immediate);
  encoder_.emit(form::kAddress, instruction.bytes, allocator_.define(instruction.result), sum);
}

void Generator::binary(Instruction instruction, Form form, bool commutes) {
  Id left = instruction.inputs[0], right = instruction.inputs[1];
  if (commutes && !allocator_.can_overwrite(left) && allocator_.can_overwrite(right)) std::swap(left, right);
  allocator_.hold(left);
  Operand operand = allocator_.operand(right);
  encoder_.emit(form, is_float(left) ? 4 : instruction.bytes, allocator_.define_as_copy(instruction.result, left),
                operand);
}

void Generator::shift(const Instruction& instruction, form::Shift operation) {
  if (std::optional<int32_t> count = immediate_for(instruction.inputs[1], 1)) {
    encoder_.emit(form::kShiftByImmediate, instruction.bytes, operation,
                  allocator_.define_as_copy(instruction.result, instruction.inputs[0]));
    return encoder_.emit_bytes(*count, 1);
  }
  // The count must be in rcx, which it borrows.
  mover_.move(in(kScratch), allocator_.locate(instruction.inputs[0]));
  Register count = allocator_.load(instruction.inputs[1]);
  if (count != rcx) encoder_.emit(form::kExchange, 8, count, rcx);
  encoder_.emit(form::kShiftByCl, instruction.bytes, operation, kScratch);
  if (count != rcx) encoder_.emit(form::kExchange, 8, count, rcx);
  encoder_.emit(form::kMove, instruction.bytes, allocator_.define(instruction.result), kScratch);
}

void Generator::divide(const Instruction& instruction, form::Unary operation, Register result) {
  mover_.move(in(kScratch), allocator_.locate(instruction.inputs[1]));
  Location dividend = allocator_.locate(instruction.inputs[0]);
  allocator_.vacate(set_of({rax, rdx}));
  mover_.move(in(rax), dividend);
  if (operation == form::kDivide)
    encoder_.emit_short(form::kSpreadSign, 8, rax);
  else
    mover_.move(in(rdx), {Location::kConstant, 0});
  encoder_.emit(form::kUnary, 8, operation, kScratch);
  allocator_.define_in(instruction.result, result);
}

void Generator::convert(const Instruction& instruction, Form form, uint8_t bytes) {
  Operand source = allocator_.operand(instruction.inputs[0]);
  encoder_.emit(form, bytes, allocator_.define(instruction.result), source);
}

void Generator::round(const Instruction& instruction, uint8_t direction) {
  Register reg = allocator_.define_as_copy(instruction.result, instruction.inputs[0]);
  encoder_.emit(form::kRound, 4, reg, reg);
  encoder_.emit_bytes(direction, 1);
}

Operand Generator::address_of(const Instruction& instruction) {
  for (Id id : instruction.inputs) allocator_.hold(id);
  Register base = allocator_.load(instruction.inputs[0]);
  return {base, instruction.number,
          instruction.inputs[1] != kNoId ? allocator_.load(instruction.inputs[1]) : kNoRegister, instruction.scale};
}

void Generator::load(const Instruction& instruction) {
  Operand address = address_of(instruction);
  Register reg = allocator_.define(instruction.result);
  if (reg >= xmm0)
    return encoder_.emit(instruction.bytes == 8 ? form::kLoadDouble : form::kLoadSingle, 4, reg, address);
  encoder_.emit(zero_extension(instruction.bytes), instruction.bytes == 8 ? 8 : 4, reg, address);
}

void Generator::store(const Instruction& instruction) {
  Operand address = address_of(instruction);
  uint8_t bytes = instruction.bytes;
  if (std::optional<int32_t> immediate = immediate_for(instruction.inputs[2], bytes)) {
    encoder_.emit(form::sized(form::kStoreImmediate, bytes), bytes, 0, address);
    return encoder_.emit_bytes(*immediate, std::min<size_t>(bytes, 4));
  }
  Register reg = allocator_.load(instruction.inputs[2]);
  if (reg >= xmm0) return encoder_.emit(bytes == 8 ? form::kStoreDouble : form::kStoreSingle, 4, reg, address);
  encoder_.emit(form::sized(form::kStore, bytes), bytes, reg, address);
}

void Generator::select(const Instruction& instruction) {
  Comparison sides = prepare_test(instruction);
  Id if_true = instruction.inputs[2], if_false = instruction.inputs[3];
  bool is_swapped = !allocator_.can_overwrite(if_false) && allocator_.can_overwrite(if_true);
  if (is_swapped) std::swap(if_true, if_false);
  Operand other = allocator_.operand(if_true);
  Register reg = allocator_.define_as_copy(instruction.result, if_false);
  Flags flags = test(instruction, sides);
  if (is_swapped) flags = opposite(flags);
  if (reg < xmm0) return encoder_.emit(form::move_if(flags), 8, reg, other);
  Encoder::Label done = encoder_.new_label();
  encoder_.jump(done, opposite(flags));
  encoder_.emit(other.kind == Operand::kRegister ? form::kMoveFloat : form::kLoadDouble, 4, reg, other);
  encoder_.bind(done);
}

Generator::Comparison Generator::prepare_test(const Instruction& instruction) {
  for (Id id : instruction.inputs) allocator_.hold(id);
  Id left = instruction.inputs[0], right = instruction.inputs[1];
  if (is_float(left)) std::swap(left, right);
  Register reg = allocator_.load(left);
  if (is_either_way(instruction.test, Test::FloatEqual)) return {reg, allocator_.load(right), {}};
  bool takes_immediate = !is_float(left) && !is_either_way(instruction.test, Test::ProductOverflows);
  if (std::optional<int32_t> immediate = immediate_for(right, instruction.bytes); immediate && takes_immediate)
    return {reg, reg, immediate};
  return {reg, allocator_.operand(right), {}};
}

Flags Generator::test(const Instruction& instruction, const Comparison& sides) {
  uint8_t bytes = instruction.bytes;
  if (is_either_way(instruction.test, Test::FloatEqual)) {
    mover_.move(in(kFloatScratch), in(sides.left));
    encoder_.emit(form::kMaskIf, 4, kFloatScratch, sides.right);
    encoder_.emit_bytes(form::kIfEqual, 1);
    mover_.move(in(kScratch), in(kFloatScratch));
    encoder_.emit(form::kTest, 4, kScratch, kScratch);
  } else if (sides.left >= xmm0) {
    encoder_.emit(form::kCompareFloats, 4, sides.left, sides.right);
  } else if (is_either_way(instruction.test, Test::ProductOverflows)) {
    mover_.move(in(kScratch), in(sides.left));
    encoder_.emit(form::kMultiply, 8, kScratch, sides.right);
  } else if (is_either_way(instruction.test, Test::SharesBit)) {
    encoder_.emit(form::sized(sides.immediate ? form::kUnary : form::kTest, bytes), bytes,
                  sides.immediate ? uint8_t{form::kTestImmediate} : uint8_t{sides.left}, sides.right);
    if (sides.immediate) encoder_.emit_bytes(*sides.immediate, std::min<size_t>(bytes, 4));
  } else if (sides.immediate == 0) {
    encoder_.emit(form::sized(form::kTest, bytes), bytes, sides.left, sides.left);
  } else if (sides.immediate) {
    emit_with_immediate(form::kCompare, bytes, sides.left,
                        bytes == 2 ? static_cast<int16_t>(*sides.immediate) : *sides.immediate);
  } else {
    encoder_.emit(form::sized(form::arithmetic(form::kCompare), bytes), bytes, sides.left, sides.right);
  }
  return flags_for(instruction.test);
}

}  // namespace weft::jit::quick
