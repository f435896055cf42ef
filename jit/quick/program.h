// What the quick back end compiles: a list of simple instructions in SSA form, whose blocks take parameters.
//
// Only back-edges go backwards, and a loop's blocks lie together. So an instruction's index is a time, and a variable's
// life is one interval. The dead ends, which are mostly exits, follow all the rest.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace weft::jit::quick {

using Id = uint32_t;  // Of a variable.
inline constexpr Id kNoId = 0;
inline constexpr uint32_t kNever = UINT32_MAX;

enum class Bank : uint8_t { Integer, Float };

// An integer that is narrower than a word may have anything in its other bytes. A truth is a byte that is 0 or 1.
struct Variable {
  Bank bank = Bank::Integer;
  bool is_constant = false;
  uint8_t significant_bytes = 8;  // The others are known to be zero.
  uint32_t defined_at = 0;
  uint64_t bits = 0;  // Of a constant.
};

// Each test is beside its opposite.
enum class Test : uint8_t {
  // clang-format off
  Equal, NotEqual, Less, GreaterEqual, LessEqual, Greater, Below, AboveEqual, BelowEqual, Above,
  SharesNoBit, SharesBit, ProductOverflows, ProductFits,
  FloatLess, NotFloatLess, FloatLessEqual, NotFloatLessEqual, FloatEqual, NotFloatEqual, Unordered, Ordered,
  // clang-format on
};

constexpr Test opposite(Test test) { return static_cast<Test>(static_cast<uint8_t>(test) ^ 1); }

enum class Opcode : uint8_t {
  // clang-format off
  Nothing,
  // With 4 bytes, these clear the upper ones. Division takes only 8, and a rotation only a constant count.
  Add, Subtract, Multiply, And, Or, Xor, ShiftLeft, ShiftRight, ShiftRightUnsigned, RotateLeft,
  Divide, DivideUnsigned, Remainder,
  ZeroExtend, SignExtend,  // From `bytes`.
  Reinterpret,             // The same bits, in the other bank.
  FloatAdd, FloatSubtract, FloatMultiply, FloatDivide, FloatAnd, FloatXor, SquareRoot, Floor, Ceiling,
  ToFloat, Truncate, NarrowFloat, WidenFloat,
  // The address is inputs[0] + inputs[1] * scale + number. A load clears the upper bytes. A store's value is inputs[2].
  Address, Load, Store,
  FrameAddress,
  DataAddress,  // Of the word of Program::data that `number` indexes.
  // These three apply `test` to the first two inputs. Select then gives the third if it holds, and else the fourth.
  Set, Select, JumpIf,
  Begin, Jump,     // Here and in JumpIf, `number` is a block and the list has the arguments for it.
  Call, TailCall,  // `number` indexes Program::calls. The list has the arguments, and then the frame state.
  Return,
  // clang-format on
};

struct Range {
  uint32_t first = 0, count = 0;  // In Program::lists.
};

struct Instruction {
  Opcode opcode = Opcode::Nothing;
  uint8_t bytes = 8;
  Test test = Test::Equal;
  uint8_t scale = 1;
  bool may_fault = false;  // Then a load stays, though nothing needs its result.
  int32_t number = 0;
  Id result = kNoId;
  std::array<Id, 4> inputs{};
  Range list;
  uint32_t origin = 0;
};

enum class Convention : uint8_t {
  Script,  // Keeps no register.
  C,
  Rare,  // As C, but keeps every register.
};

struct Call {
  Convention convention;
  const void* target;  // If it is null, the instruction's first input.
  uint32_t argument_count;
  Id second_result = kNoId;
  uint32_t safepoint = kNever;
};

struct Block {
  bool is_loop() const { return loop_end != 0; }

  Range parameters;
  uint32_t position = kNever;  // Of its Begin.
  uint32_t first_edge = kNever;
  uint32_t loop_end = 0;  // For a loop's header: the position of the last back-edge.
  uint32_t edge_count = 0;
  bool is_rare = true;
  bool is_dead_end = false;
};

struct Program {
  std::span<const Id> operator[](Range range) const { return {lists.data() + range.first, range.count}; }

  std::vector<Variable> variables{1};
  std::vector<Instruction> instructions;
  std::vector<Block> blocks;  // The parameters of the first are the function's.
  std::vector<Call> calls;
  std::vector<Id> lists;
  std::vector<uint64_t> data;
  uint32_t dead_ends_begin = 0;
};

}  // namespace weft::jit::quick
