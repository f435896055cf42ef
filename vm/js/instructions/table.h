// JavaScript's instructions, in the forms of vm/bytecode/instruction_table.h. The core includes this, so it holds only
// tables. The other headers here say what each instruction does in full, and what its feedback means.
//
// Argument 0 of a call is `this`. A rare step of the language is no instruction of its own but a JsOperation.
#pragma once

#include <cstdint>

#include "vm/js/instructions/operation_table.h"

namespace weft::js {
inline constexpr uint32_t kIterationSlots = 3;  // The registers that hold an Iteration.
}

// clang-format off
#define WEFT_JS_BINARY(X, name)                                                                                        \
  X(name,               Def,    Use,     Use,   None,     Profile, .with_constant = Opcode::name##Constant)            \
  X(name##Constant,     Def,    Use,     None,  Constant, Profile)

#define WEFT_JS_BRANCH(X, name, b)                                                                                     \
  X(JsIf##name,         Use,    b,       None,  Target,   Profile, .opposite = Opcode::JsUnless##name)                 \
  X(JsUnless##name,     Use,    b,       None,  Target,   Profile)

#define WEFT_JS_COMPARISON(X, name)                                                                                    \
  X(JsIf##name,         Use,    Use,     None,  Target,   Profile, .opposite = Opcode::JsUnless##name,                 \
                                                                   .with_constant = Opcode::JsIf##name##Constant)      \
  X(JsUnless##name,     Use,    Use,     None,  Target,   Profile, .with_constant = Opcode::JsUnless##name##Constant)  \
  WEFT_JS_BRANCH(X, name##Constant, Constant)

#define WEFT_JS_INSTRUCTIONS(X)                                                                                        \
  WEFT_JS_BINARY(X, JsAdd)                                                                                             \
  WEFT_JS_BINARY(X, JsSubtract)                                                                                        \
  WEFT_JS_BINARY(X, JsMultiply)                                                                                        \
  WEFT_JS_BINARY(X, JsDivide)                                                                                          \
  WEFT_JS_BINARY(X, JsRemainder)                                                                                       \
  WEFT_JS_BINARY(X, JsPower)                                                                                           \
  WEFT_JS_BINARY(X, JsAnd)                                                                                             \
  WEFT_JS_BINARY(X, JsOr)                                                                                              \
  WEFT_JS_BINARY(X, JsXor)                                                                                             \
  WEFT_JS_BINARY(X, JsShiftLeft)                                                                                       \
  WEFT_JS_BINARY(X, JsShiftRight)                                                                                      \
  WEFT_JS_BINARY(X, JsShiftRightUnsigned)                                                                              \
  X(JsIncrement,        Def,    Use,     None,  None,     Profile)                                                     \
  X(JsDecrement,        Def,    Use,     None,  None,     Profile)                                                     \
  X(JsNegate,           Def,    Use,     None,  None,     Profile)                                                     \
  X(JsComplement,       Def,    Use,     None,  None,     Profile)                                                     \
  X(JsToNumber,         Def,    Use,     None,  None,     Profile)                                                     \
  X(JsToNumeric,        Def,    Use,     None,  None,     Profile)                                                     \
  WEFT_JS_COMPARISON(X, StrictEqual)                                                                                   \
  WEFT_JS_COMPARISON(X, Less)                                                                                          \
  WEFT_JS_COMPARISON(X, LessEqual)                                                                                     \
  WEFT_JS_COMPARISON(X, Greater)                                                                                       \
  WEFT_JS_COMPARISON(X, GreaterEqual)                                                                                  \
  WEFT_JS_BRANCH(X, LooseEqual, Use)                                                                                   \
  WEFT_JS_BRANCH(X, True, None)                                                                                        \
  X(JsIfType,           Use,    Count,   Count, Target,   None)       /* `b` and `c` are halves of a TypeSet. */       \
  X(JsUnlessType,       Use,    Count,   Count, Target,   None)                                                        \
  X(JsInstanceOf,       Def,    Use,     Use,   None,     Profile)                                                     \
  X(JsLoadUndefined,    Base,   Count,   None,  None,     None)       /* `b` registers. */                             \
  X(JsCheckInitialized, Use,    None,    None,  Constant, None)       /* Throws, naming K[x], if R[a] is nil. */       \
  X(JsGetCapture,       Def,    Capture, None,  None,     None)       /* Throws if it is nil. */                       \
  X(JsGetGlobal,        Def,    None,    Count, Constant, Property)   /* `c`: for `typeof`, so it may be missing. */   \
  X(JsSetGlobal,        Use,    None,    Count, Constant, Property)   /* `c`: strict, in each store. */                \
  X(JsGetField,         Def,    Use,     None,  Constant, Property)   /* K[x] is a name, and never "length". */        \
  X(JsGetLength,        Def,    Use,     None,  Constant, Property)                                                    \
  X(JsGetMethod,        Base,   Use,     None,  Constant, Property)   /* R[a + 2] = R[b]; R[a] = R[b].K[x]. */         \
  X(JsGetSuperField,    Def,    Use,     Use,   Constant, Property)   /* R[b].K[x], with R[c] for a receiver. */       \
  X(JsSetField,         Use,    Use,     Count, Constant, Property)   /* R[b].K[x] = R[a]. */                          \
  X(JsDefineField,      Use,    Use,     None,  Constant, Property)   /* Likewise, as a literal or a class does. */    \
  X(JsGetPrivate,       Def,    Use,     Use,   None,     Property)   /* R[c] is a private name, in these three. */    \
  X(JsSetPrivate,       Use,    Use,     Use,   None,     Property)                                                    \
  X(JsDefinePrivate,    Use,    Use,     Use,   None,     Property)                                                    \
  X(JsGetIndex,         Def,    Use,     Use,   None,     Profile)    /* R[a] = R[b][R[c]]. */                         \
  X(JsSetIndex,         Use,    Use,     Use,   Integer,  Profile)    /* R[b][R[c]] = R[a]; `x`: strict. */            \
  X(JsToKey,            Def,    Use,     Use,   None,     Profile)    /* R[c], made primitive for a key of R[b]. */    \
  X(JsGetPrototype,     Def,    Use,     None,  None,     None)       /* Of an ordinary object; may be null. */        \
  X(JsNewObject,        Def,    None,    None,  Template, Allocation) /* InitField fills in each name. */              \
  X(JsNewArray,         Base,   Count,   None,  None,     None)       /* Of `b` values from R[a]; nil is a hole. */    \
  X(JsNewClosure,       Def,    None,    None,  Child,    None)                                                        \
  X(JsLoadCallee,       Def,    None,    None,  None,     None)                                                        \
  X(JsLoadVararg,       Def,    None,    None,  Integer,  None)       /* Number `x`, or undefined. */                  \
  X(JsCollectVarargs,   Def,    Count,   None,  Integer,  Profile)    /* From number `x`; `b` is a VarargsAs. */       \
  X(JsCoerceThis,       UseDef, None,    None,  None,     Profile)    /* As a sloppy function does. */                 \
  X(JsPrepareNew,       Base,   Use,     None,  None,     None)       /* Checks R[a]; R[a + 2] = new.target R[b]. */   \
  /* R[a] = new.target, from the receiver R[b]. */                                                                     \
  X(JsUnlessNew,        Def,    Use,     None,  Target,   Profile, .writes_on_jump = true)                             \
  X(JsNewThis,          Def,    Use,     Use,   None,     None)       /* For new.target R[b], prototype R[c]. */       \
  X(JsPickResult,       Def,    Use,     Use,   Integer,  None)       /* R[b], or `this` R[c]; `x`: derived. */        \
  X(JsCall,             Base,   Count,   None,  None,     Call)       /* `b` arguments, with `this`. Never open. */    \
  X(JsCallOpen,         Base,   Count,   None,  None,     Call)                                                        \
  X(JsCallSpread,       Base,   None,    None,  None,     Call)       /* `this`, then an Array of the rest. */         \
  X(JsOpenIterator,     Base,   None,    None,  None,     Profile)    /* R[a..a + 2] = a js::Iteration over R[a]. */   \
  X(JsNextElement,      Def,    Base,    None,  Target,   Profile)    /* Jumps at the end. Nil: call `next`. */        \
  X(JsTakeElement,      Def,    Base,    None,  None,     Profile)    /* Undefined at the end. */                      \
  X(JsCloseIterator,    Base,   None,    None,  None,     Profile)                                                     \
  /* Saves the frame in R[b], to resume at x. */                                                                       \
  X(JsSuspend,          Base,   Use,     Count, Target,   None, .writes_on_jump = true, .suspends = true)              \
  X(JsThrow,            Use,    None,    None,  None,     None, .ends = true)                                          \
  X(JsOperation,        Base,   Count,   None,  Operation,Profile)    /* R[a] = operation x of `b` values. */

#define WEFT_JS_RANGES(X)                                                                                              \
  X(JsLoadUndefined, writes(a, b))                                                                                     \
  X(JsGetMethod,     writes(a, 1), writes(a + kHeaderSlots, 1))                                                        \
  X(JsNewArray,      reads(a, b), writes(a, 1))                                                                        \
  X(JsPrepareNew,    reads(a, 1), writes(a + kHeaderSlots, 1))                                                         \
  X(JsCall,          reads(a, 1), reads(a + kHeaderSlots, b), writes(a, 1))                                            \
  X(JsCallOpen,      reads(a, 1), reads(a + kHeaderSlots, b), takes_open_at(a + kHeaderSlots + b), writes(a, 1))       \
  X(JsCallSpread,    reads(a, 1), reads(a + kHeaderSlots, 2), writes(a, 1))                                            \
  X(JsOpenIterator,  reads(a, 1), writes(a, js::kIterationSlots))                                                      \
  X(JsNextElement,   reads(b, js::kIterationSlots), writes(b + js::kIterationSlots - 1, 1))                            \
  X(JsTakeElement,   reads(b, js::kIterationSlots), writes(b + js::kIterationSlots - 1, 1))                            \
  X(JsCloseIterator, reads(a, js::kIterationSlots))                                                                    \
  X(JsSuspend,       writes(a, 2))                                                                                     \
  X(JsOperation,     reads(a, b), writes(a, 1))

#define WEFT_JS_OPERATION_LISTS(X) X(JsOperation, WEFT_JS_OPERATIONS)
// clang-format on
