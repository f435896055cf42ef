// The instructions of the binary format, called operators here to tell them from weft's bytecode.
//
// An operator on numbers is an action and two lane types: what it takes and what it gives. `i32.lt_u` is Less on U32,
// and `i16x8.extend_low_i8x16_s` is Convert from I8 to I16. So each action is written once for the lower tiers, in
// arithmetic.h, and once for LLVM, whatever the types and whether or not they are in a vector.
#pragma once

#include <array>

#include "vm/wasm/types.h"

namespace weft::wasm {

enum class Lane : uint8_t { None, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

constexpr uint32_t bytes_of(Lane lane) {
  constexpr uint8_t kBytes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return kBytes[static_cast<size_t>(lane)];
}
constexpr bool is_float(Lane lane) { return lane >= Lane::F32; }
constexpr bool is_signed(Lane lane) { return static_cast<int>(lane) % 2 == 1 && !is_float(lane); }
constexpr Lane widened(Lane integer) { return static_cast<Lane>(static_cast<int>(integer) + 2); }
constexpr ValueType type_of(Lane lane) {
  if (is_float(lane)) return lane == Lane::F32 ? ValueType::F32 : ValueType::F64;
  return bytes_of(lane) == 8 ? ValueType::I64 : ValueType::I32;
}

inline constexpr uint32_t kVectorBytes = 16;

// The order matters: is_access and its kin below test for ranges.
enum class Action : uint8_t {
  // clang-format off
  Invalid,
  Unreachable, Nop, Block, Loop, If, Else, Try, Catch, CatchAll, Delegate, TryTable, End, Throw, Rethrow, ThrowRef,
  Branch, BranchIf, BranchTable, Return, Call, CallIndirect, TailCall, TailCallIndirect, Drop, Select, SelectTyped,
  GetLocal, SetLocal, TeeLocal, GetGlobal, SetGlobal, Null, IsNull, FunctionReference,
  GetElement, SetElement, InitTable, DropElements, CopyTable, GrowTable, TableSize, FillTable,
  MemorySize, GrowMemory, InitMemory, DropData, CopyMemory, FillMemory,
  // For an access, `in` is the type in memory: that of the number, or of each lane.
  Load, Store, LoadVector, StoreVector, LoadExtend, LoadSplat, LoadZero, LoadLane, StoreLane,
  Constant,
  // On one number, or on each lane. Convert saturates where it turns a float into an integer.
  IsZero, LeadingZeros, TrailingZeros, CountOnes, Not, Absolute, Negate, Ceiling, Floor, Truncate, Nearest, SquareRoot,
  Convert, ConvertOrTrap, Reinterpret, SignExtend,
  // On two.
  Add, Subtract, Multiply, Divide, Remainder, And, AndNot, Or, Xor, ShiftLeft, ShiftRight, RotateLeft, RotateRight,
  Min, Max, PseudoMin, PseudoMax, CopySign, AddSaturating, SubtractSaturating, Average, MultiplyFractions,
  Equal, NotEqual, Less, Greater, LessEqual, GreaterEqual,
  // On whole vectors.
  FromHalves, Splat, ExtractLane, ReplaceLane, Shuffle, Swizzle, BitSelect, AnyTrue, AllTrue, Bitmask, Narrow,
  ConvertHigh, MultiplyLow, MultiplyHigh, AddPairs, Dot,
  // clang-format on
};

// A block has one *part*, or several where an `else` or a `catch` ends one and begins the next.
constexpr bool opens_block(Action action) {
  using enum Action;
  return action == Block || action == Loop || action == If || action == Try || action == TryTable;
}
constexpr bool begins_next_part(Action action) {
  return action == Action::Else || action == Action::Catch || action == Action::CatchAll;
}
constexpr bool closes_block(Action action) { return action == Action::End || action == Action::Delegate; }
constexpr bool ends_part(Action action) { return begins_next_part(action) || closes_block(action); }

constexpr bool is_access(Action action) { return action >= Action::Load && action <= Action::StoreLane; }
constexpr bool is_unary(Action action) { return action >= Action::IsZero && action <= Action::SignExtend; }
constexpr bool is_binary(Action action) { return action >= Action::Add && action <= Action::GreaterEqual; }
constexpr bool is_comparison(Action action) { return action >= Action::Equal && action <= Action::GreaterEqual; }
constexpr bool is_shift(Action action) { return action == Action::ShiftLeft || action == Action::ShiftRight; }

// What follows an operator's code. A Zero is a byte that a later proposal has made the index of a memory.
enum class Immediates : uint8_t {
  // clang-format off
  None, Index, TwoIndices, Zero, TwoZeros, IndexAndZero, BlockType, Catches, Labels, Type, TypeList,
  Address, AddressAndLane, Lane, I32, I64, F32, F64, Vector,
  // clang-format on
};

inline constexpr uint32_t kFirstMiscellaneous = 0x100, kFirstVector = 0x200, kOperatorLimit = 0x300;

struct Operator {
  uint32_t code() const;
  Types operands() const { return {operand_types.data(), operand_count}; }
  Types results() const { return {&result, result == ValueType::Unknown ? 0U : 1U}; }
  constexpr bool may_trap() const {
    return action == Action::ConvertOrTrap || (action == Action::Divide && !is_float(in)) ||
           action == Action::Remainder;
  }

  const char* name = nullptr;
  Action action = Action::Invalid;
  Lane in = Lane::None, out = Lane::None;
  bool is_vector = false;
  Immediates immediates = Immediates::None;
  // The types are given only from Action::MemorySize on. Those of the earlier actions depend on their context.
  uint8_t operand_count = 0;
  std::array<ValueType, 3> operand_types = {};
  ValueType result = ValueType::Unknown;
};

extern const std::array<Operator, kOperatorLimit> kOperators;  // By code.

inline uint32_t Operator::code() const { return static_cast<uint32_t>(this - kOperators.data()); }
const Operator& find_operator(Action action, Lane in, Lane out, bool is_vector);  // There must be one.

}  // namespace weft::wasm
