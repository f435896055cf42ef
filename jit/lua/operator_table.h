// What each of Lua's operator instructions computes, and how a program writes it. See find_operator.
#pragma once

#include <string_view>

#include "vm/bytecode/instruction.h"
#include "vm/lua/state.h"

namespace weft::jit {

struct LuaArithmetic {
  Opcode opcode;
  lua::Metamethod operation;
  std::string_view symbol;
};

inline constexpr LuaArithmetic kLuaArithmetic[] = {
    {Opcode::LuaAdd, lua::Metamethod::Add, "+"},
    {Opcode::LuaSubtract, lua::Metamethod::Subtract, "-"},
    {Opcode::LuaMultiply, lua::Metamethod::Multiply, "*"},
    {Opcode::LuaModulo, lua::Metamethod::Modulo, "%"},
    {Opcode::LuaPower, lua::Metamethod::Power, "^"},
    {Opcode::LuaDivide, lua::Metamethod::Divide, "/"},
    {Opcode::LuaFloorDivide, lua::Metamethod::FloorDivide, "//"},
    {Opcode::LuaAnd, lua::Metamethod::And, "&"},
    {Opcode::LuaOr, lua::Metamethod::Or, "|"},
    {Opcode::LuaXor, lua::Metamethod::Xor, "~"},
    {Opcode::LuaShiftLeft, lua::Metamethod::ShiftLeft, "<<"},
    {Opcode::LuaShiftRight, lua::Metamethod::ShiftRight, ">>"},
    {Opcode::LuaNegate, lua::Metamethod::Negate, "-"},
    {Opcode::LuaComplement, lua::Metamethod::Complement, "~"},
};

struct LuaComparison {
  Opcode opcode;
  lua::Metamethod test;
  std::string_view symbol;
  bool swaps_operands = false;
};

inline constexpr LuaComparison kLuaComparisons[] = {
    {Opcode::LuaIfEqual, lua::Metamethod::Equal, "=="},
    {Opcode::LuaIfLess, lua::Metamethod::Less, "<"},
    {Opcode::LuaIfLessEqual, lua::Metamethod::LessEqual, "<="},
    {Opcode::LuaIfEqualConstant, lua::Metamethod::Equal, "=="},
    {Opcode::LuaIfLessConstant, lua::Metamethod::Less, "<"},
    {Opcode::LuaIfLessEqualConstant, lua::Metamethod::LessEqual, "<="},
    {Opcode::LuaIfGreaterConstant, lua::Metamethod::Less, ">", true},
    {Opcode::LuaIfGreaterEqualConstant, lua::Metamethod::LessEqual, ">=", true},
};

}  // namespace weft::jit
