// WebAssembly's instructions, in the forms of vm/bytecode/instruction_table.h. The core includes this, so it holds only
// tables. instructions.h says how registers hold its values.
//
// An `x` that is called an operator indexes the table of vm/wasm/operators.h. The commonest operators have an opcode of
// their own, which only saves the two lower tiers a call: the optimizer reads `x`.
#pragma once

// clang-format off
// R[a] = operator x of R[b] and R[c]. One that has a single operand has it twice.
#define WEFT_WASM_OPERATOR(X, name) X(Wasm##name, Def, Use, Use, Integer, None)
// R[a] = R[b] op x, for an i32.
#define WEFT_WASM_WITH_INTEGER(X, name) X(Wasm##name, Def, Use, None, Integer, None)
// Of two integers of either size, or of one and zero.
#define WEFT_WASM_BRANCH(X, name, b, other) X(WasmIf##name, Use, b, None, Target, None, .opposite = Opcode::WasmIf##other)
// At the address R[b] plus the offset x. `c` is the operator.
#define WEFT_WASM_LOAD(X, name) X(Wasm##name, Def, Use, Count, Integer, None)
#define WEFT_WASM_STORE(X, name) X(Wasm##name, Use, Use, Count, Integer, None)

#define WEFT_WASM_INSTRUCTIONS(X)                                                                                      \
  X(WasmZero,         Base,   Count,   None,  None,     None)       /* `b` registers of locals. */                     \
  X(WasmConstant,     Def,    Count,   None,  Integer,  None)       /* Of type `b`, with the bits of x, extended. */   \
  X(WasmWideConstant, Def,    Count,   None,  Constant, None)                                                          \
  X(WasmSelect,       UseDef, Use,     Use,   None,     None)       /* R[a] = R[b] if R[c] is zero. */                 \
  X(WasmGetGlobal,    Def,    Count,   None,  Constant, None)       /* K[x] points to a number of type `b`. */         \
  X(WasmSetGlobal,    Use,    None,    None,  Constant, None)                                                          \
  WEFT_WASM_OPERATOR(X, Compute)                                                                                       \
  WEFT_WASM_OPERATOR(X, ComputeOrTrap)                                                                                 \
  WEFT_WASM_OPERATOR(X, Add32)                                                                                         \
  WEFT_WASM_OPERATOR(X, Subtract32)                                                                                    \
  WEFT_WASM_OPERATOR(X, Multiply32)                                                                                    \
  WEFT_WASM_OPERATOR(X, ShiftLeft32)                                                                                   \
  WEFT_WASM_OPERATOR(X, ShiftRight32)                                                                                  \
  WEFT_WASM_OPERATOR(X, ShiftRightUnsigned32)                                                                          \
  WEFT_WASM_OPERATOR(X, Add64)                                                                                         \
  WEFT_WASM_OPERATOR(X, And)                                                                                           \
  WEFT_WASM_OPERATOR(X, Or)                                                                                            \
  WEFT_WASM_OPERATOR(X, Xor)                                                                                           \
  WEFT_WASM_OPERATOR(X, Wrap)                                                                                          \
  WEFT_WASM_OPERATOR(X, ZeroExtend)                                                                                    \
  WEFT_WASM_OPERATOR(X, FloatAdd)                                                                                      \
  WEFT_WASM_OPERATOR(X, FloatMultiply)                                                                                 \
  WEFT_WASM_WITH_INTEGER(X, AddInteger)                                                                                \
  WEFT_WASM_WITH_INTEGER(X, AndInteger)                                                                                \
  WEFT_WASM_WITH_INTEGER(X, ShiftLeftInteger)                                                                          \
  WEFT_WASM_BRANCH(X, Zero, None, NotZero)                                                                             \
  WEFT_WASM_BRANCH(X, NotZero, None, Zero)                                                                             \
  WEFT_WASM_BRANCH(X, Equal, Use, NotEqual)                                                                            \
  WEFT_WASM_BRANCH(X, NotEqual, Use, Equal)                                                                            \
  WEFT_WASM_BRANCH(X, Less, Use, NotLess)                                                                              \
  WEFT_WASM_BRANCH(X, NotLess, Use, Less)                                                                              \
  WEFT_WASM_BRANCH(X, Below, Use, NotBelow)                                                                            \
  WEFT_WASM_BRANCH(X, NotBelow, Use, Below)                                                                            \
  /* x cases follow, and then a Jump for any other index. It goes straight to the target of the one that R[a] picks. */\
  X(WasmSwitch,       Use,    None,    None,  Integer,  None)                                                          \
  X(WasmCase,         None,   None,    None,  Target,   None)                                                          \
  WEFT_WASM_LOAD(X, LoadI8)                                                                                            \
  WEFT_WASM_LOAD(X, LoadU8)                                                                                            \
  WEFT_WASM_LOAD(X, LoadI16)                                                                                           \
  WEFT_WASM_LOAD(X, LoadU16)                                                                                           \
  WEFT_WASM_LOAD(X, LoadI32)                                                                                           \
  WEFT_WASM_LOAD(X, LoadU32)                                                                                           \
  WEFT_WASM_LOAD(X, Load64)                                                                                            \
  WEFT_WASM_STORE(X, Store8)                                                                                           \
  WEFT_WASM_STORE(X, Store16)                                                                                          \
  WEFT_WASM_STORE(X, Store32)                                                                                          \
  WEFT_WASM_STORE(X, Store64)                                                                                          \
  X(WasmLoadVector,   Base,   Use,     Count, Integer,  None)                                                          \
  X(WasmStoreVector,  Base,   Use,     Count, Integer,  None)                                                          \
  /* These two replace `b` registers with `c`: by operator x, or by step x of vm/wasm/instructions/rare_steps.h. */    \
  X(WasmVector,       Base,   Count,   Count, Integer,  None)                                                          \
  X(WasmRareStep,     Base,   Count,   Count, Integer,  None)                                                          \
  /* R[a] = the function at index R[b] of a table. K[x] is an IndirectCall, with the table and the signature. */                   \
  X(WasmFindCallee,   Def,    Use,     None,  Constant, None)                                                          \
  /* As CallMany. K[x] points to the callee's signature, or is nil if that is a function of the host's. */             \
  X(WasmCall,         Base,   Count,   Count, Constant, Call)                                                          \
  X(WasmFromHost,     Def,    Use,     Count, None,     None)       /* A number, to type `c`. */                       \
  X(WasmToHost,       Def,    Use,     Count, None,     None)                                                          \
  X(WasmTrap,         None,   None,    None,  None,     None, .ends = true)

#define WEFT_WASM_RANGES(X)                                                                                            \
  X(WasmZero,        writes(a, b))                                                                                     \
  X(WasmLoadVector,  writes(a, 2))                                                                                     \
  X(WasmStoreVector, reads(a, 2))                                                                                      \
  X(WasmVector,      reads(a, b), writes(a, c))                                                                        \
  X(WasmRareStep,    reads(a, b), writes(a, c))                                                                        \
  X(WasmCall,        reads(a, 1), reads(a + kHeaderSlots, b), writes(a, c))

#define WEFT_WASM_OPERATION_LISTS(X)
// clang-format on
