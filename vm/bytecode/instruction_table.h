// The instructions that any language may use. Each language lists its own in the same way: see vm/languages.h.
// These tables drive the builder, the verifier, the dump, liveness, dispatch and the baseline's stencils. The order of
// their rows means nothing.
//
// A row of INSTRUCTIONS is X(name, a, b, c, x, feedback, traits...): the kind of each of the four operands, the kind of
// feedback, and any further fields of OpcodeInfo. In comments, R is the registers and K the constants.
//
// Registers are allocated as a stack. A call at `a` has its callee in R[a], leaves R[a + 1] for the frame header, and
// has its arguments from R[a + 2]. Results replace them from R[a], and every register above those is dead.
//
// Some instructions produce a number of values that is known only as they run, as a call does in `f(g())`. Their count
// is kOpen, and the values are "open". The next instruction must have `takes_open` set. It finds them right after its
// fixed values, and either uses them up or, if it `keeps_open`, leaves them for the one after it.
#pragma once

#include "vm/languages.h"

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
  X(Jump,             None,   None,    None,  Target,   None, .ends = true)                                            \
  X(Loop,             None,   None,    None,  Target,   None, .ends = true, .loops = true)                             \
  X(JumpIfNil,        Use,    None,    None,  Target,   None, .opposite = Opcode::JumpUnlessNil)                       \
  X(JumpUnlessNil,    Use,    None,    None,  Target,   None)                                                          \
  X(Call,             Base,   Count,   None,  None,     Call)       /* `b` arguments, one result. Never open. */       \
  X(CallMany,         Base,   Count,   Count, None,     Call)       /* `c` results, or kOpen. */                       \
  X(TailCall,         Base,   Count,   None,  None,     Call, .ends = true, .leaves_frame = true)                      \
  X(ReturnNone,       None,   None,    None,  None,     None, .ends = true, .leaves_frame = true)                      \
  X(Return,           Use,    None,    None,  None,     None, .ends = true, .leaves_frame = true)                      \
  X(ReturnMany,       Base,   Count,   None,  None,     None, .ends = true, .leaves_frame = true)                      \
  X(Count,            None,   None,    None,  None,     Counter)    /* For coverage: see counting.h. */                \
  X(Probe,            None,   None,    None,  None,     None)       /* Overlays an opcode, for a hook or a trap. */

// The registers of each instruction that has a Base operand, or that uses more than its operands name. A row is
// X(name, effects...), in terms of the operands a, b and c:
//
//   reads(first, count), writes(first, count)   a range of registers; the count that is written may be kOpen
//   takes_open_at(first)                        where it finds open values, if it is given any
#define WEFT_COMMON_RANGES(X)                                                                                          \
  X(Enter,         writes(0, a))                                                                                       \
  X(EnterVariadic, writes(0, a))                                                                                       \
  X(LoadNil,       writes(a, b))                                                                                       \
  X(LoadVarargs,   writes(a, b))                                                                                       \
  X(InitElements,  reads(a, 1 + b), takes_open_at(a + 1 + b))                                                          \
  X(GetMethod,     writes(a, 1), writes(a + kHeaderSlots, 1))                                                          \
  X(Call,          reads(a, 1), reads(a + kHeaderSlots, b), writes(a, 1))                                              \
  X(CallMany,      reads(a, 1), reads(a + kHeaderSlots, b), takes_open_at(a + kHeaderSlots + b), writes(a, c))         \
  X(TailCall,      reads(a, 1), reads(a + kHeaderSlots, b), takes_open_at(a + kHeaderSlots + b))                       \
  X(ReturnMany,    reads(a, b), takes_open_at(a + b))
// clang-format on

#define WEFT_INSTRUCTIONS(X) WEFT_COMMON_INSTRUCTIONS(X) WEFT_ROWS_OF_LANGUAGES(INSTRUCTIONS, X)
#define WEFT_RANGES(X) WEFT_COMMON_RANGES(X) WEFT_ROWS_OF_LANGUAGES(RANGES, X)

// For each instruction that has an Operation operand, X(name, list). That list's rows begin with an operation's name.
#define WEFT_OPERATION_LISTS(X) WEFT_ROWS_OF_LANGUAGES(OPERATION_LISTS, X)
