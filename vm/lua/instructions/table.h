// Lua's instructions, in the forms of vm/bytecode/instruction_table.h. The core includes this, so it holds only tables.
// The other headers here say what each instruction does in full, and what its feedback means.
#pragma once

#include <cstdint>

namespace weft::lua {
inline constexpr uint32_t kIterateCallOffset = 5;  // From a generic loop's first register to where it makes its call.
}

// clang-format off
// R[a] = R[b] op R[c], and R[a] = R[b] op K[x] for a number.
#define WEFT_LUA_BINARY(X, name)                                                                                       \
  X(name,             Def,    Use,     Use,   None,     Profile, .with_constant = Opcode::name##Constant)              \
  X(name##Constant,   Def,    Use,     None,  Constant, Profile)

#define WEFT_LUA_BRANCH(X, name, b)                                                                                    \
  X(LuaIf##name,      Use,    b,       None,  Target,   Profile, .opposite = Opcode::LuaUnless##name)                  \
  X(LuaUnless##name,  Use,    b,       None,  Target,   Profile)

#define WEFT_LUA_INSTRUCTIONS(X)                                                                                       \
  WEFT_LUA_BINARY(X, LuaAdd)                                                                                           \
  WEFT_LUA_BINARY(X, LuaSubtract)                                                                                      \
  WEFT_LUA_BINARY(X, LuaMultiply)                                                                                      \
  WEFT_LUA_BINARY(X, LuaModulo)                                                                                        \
  WEFT_LUA_BINARY(X, LuaPower)                                                                                         \
  WEFT_LUA_BINARY(X, LuaDivide)                                                                                        \
  WEFT_LUA_BINARY(X, LuaFloorDivide)                                                                                   \
  WEFT_LUA_BINARY(X, LuaAnd)                                                                                           \
  WEFT_LUA_BINARY(X, LuaOr)                                                                                            \
  WEFT_LUA_BINARY(X, LuaXor)                                                                                           \
  WEFT_LUA_BINARY(X, LuaShiftLeft)                                                                                     \
  WEFT_LUA_BINARY(X, LuaShiftRight)                                                                                    \
  X(LuaNegate,        Def,    Use,     None,  None,     Profile)                                                       \
  X(LuaComplement,    Def,    Use,     None,  None,     Profile)                                                       \
  X(LuaNot,           Def,    Use,     None,  None,     None)                                                          \
  X(LuaLength,        Def,    Use,     None,  None,     Profile)                                                       \
  X(LuaConcat,        Base,   Count,   None,  None,     Profile)    /* R[a] = `b` values joined; may clobber them. */  \
  X(LuaIfTrue,        Use,    None,    None,  Target,   None, .opposite = Opcode::LuaUnlessTrue)                       \
  X(LuaUnlessTrue,    Use,    None,    None,  Target,   None)                                                          \
  WEFT_LUA_BRANCH(X, Equal, Use)                                                                                       \
  WEFT_LUA_BRANCH(X, Less, Use)                                                                                        \
  WEFT_LUA_BRANCH(X, LessEqual, Use)                                                                                   \
  WEFT_LUA_BRANCH(X, EqualConstant, Constant)                       /* Any constant. The four below take numbers. */   \
  WEFT_LUA_BRANCH(X, LessConstant, Constant)                                                                           \
  WEFT_LUA_BRANCH(X, LessEqualConstant, Constant)                                                                      \
  WEFT_LUA_BRANCH(X, GreaterConstant, Constant)                                                                        \
  WEFT_LUA_BRANCH(X, GreaterEqualConstant, Constant)                                                                   \
  /* R[a..a + 2] are start, limit and step; R[a + 3] is the variable. Prepare jumps past a loop that runs no turn. */  \
  X(LuaForPrepare,    Base,   None,    None,  Target,   Profile)                                                       \
  X(LuaForLoop,       Base,   None,    None,  Target,   Profile, .loops = true, .writes_on_jump = true)                \
  /* Heads a generic loop. R[a..a + 3] are iterator, state, control and closing value; R[a + 4] is a cursor that   */  \
  /* starts as nil. Calls at a + 5, with `c` results, and jumps out if the first is nil.                           */  \
  X(LuaIterate,       Base,   None,    Count, Target,   Call)                                                          \
  X(LuaMarkToClose,   Use,    None,    None,  None,     Profile)    /* Before the variable's NewBox, if it has one. */ \
  X(LuaClose,         Use,    Count,   None,  None,     Profile, .keeps_open = true)  /* One variable. */

#define WEFT_LUA_RANGES(X)                                                                                             \
  X(LuaConcat,     reads(a, b), writes(a, 1))                                                                          \
  X(LuaForPrepare, reads(a, 3), writes(a, 4))                                                                          \
  X(LuaForLoop,    reads(a, 3), writes(a, 1), writes(a + 3, 1))                                                        \
  X(LuaIterate,    reads(a, lua::kIterateCallOffset), writes(a + 2, 1), writes(a + 4, 1 + c))                          \
  X(LuaClose,      takes_open_at(b))

#define WEFT_LUA_OPERATION_LISTS(X)

// Those that have two operands. Each is the name of a Metamethod and, after "Lua", of an instruction.
#define WEFT_LUA_BINARY_OPERATORS(X)                                                                                   \
  X(Add) X(Subtract) X(Multiply) X(Modulo) X(Power) X(Divide) X(FloorDivide) X(And) X(Or) X(Xor) X(ShiftLeft)          \
  X(ShiftRight)
// clang-format on
