// The instruction set. This table drives the builder, the dump, liveness, dispatch and the baseline's stencils.
//
// A row is X(name, a, b, c, x, feedback). R is the registers, K the constants. Registers are allocated as a stack.
//
// A call at `a` has its callee in R[a], leaves R[a + 1] for the frame header, and has its arguments from R[a + 2].
// Results replace them from R[a], and every register above those is dead.
//
// A count of kOpen produces however many values there are. The instruction that takes them comes next (but for
// LuaClose), has `takes_open` set, and finds them right after its `b` fixed values.
//
// Only Loop and LuaForLoop jump backwards.
#pragma once

#include "vm/bytecode/js_instruction_table.h"

// clang-format off
#define WEFT_COMMON_INSTRUCTIONS(X)                                                                                    \
  X(Enter,            Count,  Count,   None,  None,     None)       /* First; pads to `a` parameters with tag `b`. */  \
  X(EnterVariadic,    Count,  Count,   None,  None,     None)                                                          \
  X(Move,             Def,    Use,     None,  None,     None)                                                          \
  X(LoadNil,          Base,   Count,   None,  None,     None)       /* `b` registers. */                               \
  X(LoadBoolean,      Def,    Count,   None,  None,     None)                                                          \
  X(LoadInteger,      Def,    None,    None,  Integer,  None)                                                          \
  X(LoadConstant,     Def,    None,    None,  Constant, None)                                                          \
  X(LoadVarargs,      Base,   Count,   None,  None,     None)       /* `b` values, or kOpen. */                        \
  X(NewBox,           UseDef, None,    None,  None,     None)       /* R[a] = a box that holds R[a]. */                \
  X(GetBox,           Def,    Use,     None,  None,     None)                                                          \
  X(SetBox,           Use,    Use,     None,  None,     None)       /* Box R[a] gets R[b]. */                          \
  X(GetCapture,       Def,    Capture, None,  None,     None)                                                          \
  X(SetCapture,       Use,    Capture, None,  None,     None)                                                          \
  X(NewClosure,       Def,    None,    None,  Child,    None)       /* Uses the boxes that the child captures. */      \
  X(NewObject,        Def,    None,    None,  Template, Allocation)                                                    \
  X(InitField,        Use,    Use,     Count, None,     None)       /* Name number `c` of R[a]'s template = R[b]. */   \
  X(InitElements,     Base,   Count,   None,  Integer,  None)       /* R[a][x + i] = R[a + 1 + i], for `b` values. */  \
  X(GetField,         Def,    Use,     None,  Constant, Property)   /* K[x] is an interned string, here and below. */  \
  X(GetMethod,        Base,   Use,     None,  Constant, Property)   /* R[a + 2] = R[b]; R[a] = R[b].K[x]. */           \
  X(GetCapturedField, Def,    Capture, None,  Constant, Property)                                                      \
  X(SetField,         Use,    Use,     None,  Constant, Property)   /* R[b].K[x] = R[a]. */                            \
  X(SetCapturedField, Use,    Capture, None,  Constant, Property)                                                      \
  X(GetIndex,         Def,    Use,     Use,   None,     Profile)    /* R[a] = R[b][R[c]]. */                           \
  X(SetIndex,         Use,    Use,     Use,   None,     Profile)    /* R[b][R[c]] = R[a]. */                           \
  X(Jump,             None,   None,    None,  Target,   None)                                                          \
  X(Loop,             None,   None,    None,  Target,   None)                                                          \
  X(JumpIfNil,        Use,    None,    None,  Target,   None)                                                          \
  X(JumpUnlessNil,    Use,    None,    None,  Target,   None)                                                          \
  X(Call,             Base,   Count,   None,  None,     Call)       /* `b` arguments, one result. Never open. */       \
  X(CallMany,         Base,   Count,   Count, None,     Call)       /* `c` results, or kOpen. */                       \
  X(TailCall,         Base,   Count,   None,  None,     Call)       /* Does not fall through. */                       \
  X(ReturnNone,       None,   None,    None,  None,     None)                                                          \
  X(Return,           Use,    None,    None,  None,     None)                                                          \
  X(ReturnMany,       Base,   Count,   None,  None,     None)                                                          \
  X(Probe,            None,   None,    None,  None,     None)       /* Overlays an opcode, for a hook or a trap. */

// R[a] = R[b] op R[c], and R[a] = R[b] op K[x] for a number.
#define WEFT_LUA_BINARY(X, name)                                                                                       \
  X(name,             Def,    Use,     Use,   None,     Profile)                                                       \
  X(name##Constant,   Def,    Use,     None,  Constant, Profile)

#define WEFT_LUA_BRANCH(X, name, b)                                                                                    \
  X(LuaIf##name,      Use,    b,       None,  Target,   Profile)                                                       \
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
  X(LuaIfTrue,        Use,    None,    None,  Target,   None)                                                          \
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
  X(LuaForLoop,       Base,   None,    None,  Target,   Profile)                                                       \
  /* Heads a generic loop. R[a..a + 3] are iterator, state, control and closing value; R[a + 4] is a cursor that   */  \
  /* starts as nil. Calls at a + 5, with `c` results, and jumps out if the first is nil.                           */  \
  X(LuaIterate,       Base,   None,    Count, Target,   Call)                                                          \
  X(LuaMarkToClose,   Use,    None,    None,  None,     Profile)    /* Before the variable's NewBox, if it has one. */ \
  X(LuaClose,         Use,    Count,   None,  None,     Profile)    /* One variable. Open values from R[b] survive. */
// clang-format on

#define WEFT_INSTRUCTIONS(X) WEFT_COMMON_INSTRUCTIONS(X) WEFT_LUA_INSTRUCTIONS(X) WEFT_JS_INSTRUCTIONS(X)
