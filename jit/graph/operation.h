// The operations of the optimizer's graph. They know no language: a front end builds its semantics out of them.
#pragma once

#include "gc/base.h"

namespace weft::jit {

// clang-format off
#define WEFT_OPERATIONS(X)                                                                                             \
  X(Constant,        Pure)     /* `number` is the payload. It is in no block. */                                       \
  X(Phi,             Read)                                                                                             \
  X(Address,         Pure)     /* Of slot `number` from the physical frame's base. */                                  \
  X(ArgumentAddress, Pure)     /* The same from its arguments, which differs in a variadic function. */                \
  X(As,              Pure)     /* Its input's payload, read as the type `number` with no check. */                     \
  X(Select,          Pure)                                                                                             \
  X(LookUpByTag,     Pure)     /* `pointer` is a TagTable. */                                                          \
  X(IntAdd,          Pure)     /* Integer operations wrap. */                                                          \
  X(IntSubtract,     Pure)                                                                                             \
  X(IntMultiply,     Pure)                                                                                             \
  X(IntFloorDivide,  Pure)     /* No divisor is zero. */                                                               \
  X(IntModulo,       Pure)     /* With the divisor's sign. */                                                          \
  X(IntRemainder,    Pure)    /* With the dividend's sign. The divisor is above zero. */                               \
  X(UnsignedDivide,  Pure)                                                                                             \
  X(IntAnd,          Pure)                                                                                             \
  X(IntOr,           Pure)                                                                                             \
  X(IntXor,          Pure)                                                                                             \
  X(IntSignExtend,   Pure)    /* (integer, how many of its low bits) */                                                \
  X(IntShiftRight,   Pure)    /* With its sign, by less than 64. */                                                    \
  X(IntShift,        Pure)     /* Left, or logically right by a negative count. */                                     \
  X(FloatAdd,        Pure)                                                                                             \
  X(FloatSubtract,   Pure)                                                                                             \
  X(FloatMultiply,   Pure)                                                                                             \
  X(FloatDivide,     Pure)                                                                                             \
  X(FloatNegate,     Pure)                                                                                             \
  X(FloatAbsolute,   Pure)                                                                                             \
  X(FloatFloor,      Pure)                                                                                             \
  X(FloatCeiling,    Pure)                                                                                             \
  X(FloatSquareRoot, Pure)                                                                                             \
  X(FloatToSingle,   Pure)    /* Rounds to 32 bits. */                                                                 \
  X(ToFloat,         Pure)     /* Of any number. */                                                                    \
  X(Truncate,        Pure)     /* The least integer if it is out of range. */                                          \
  X(Narrow,          Pure)    /* A float as an integer, if it is one within 2^53; else as it is. */                    \
  X(IntLess,         Pure)                                                                                             \
  X(IntLessEqual,    Pure)                                                                                             \
  X(ProductOverflows,Pure)                                                                                             \
  X(UnsignedLess,    Pure)                                                                                             \
  X(FloatLess,       Pure)                                                                                             \
  X(FloatLessEqual,  Pure)                                                                                             \
  X(FloatEqual,      Pure)                                                                                             \
  X(Identical,       Pure)     /* The same tag and payload. */                                                         \
  X(HasType,         Pure)     /* `number` is the type. */                                                             \
  X(Not,             Pure)                                                                                             \
  X(Both,            Pure)                                                                                             \
  X(Either,          Pure)                                                                                             \
  X(ResultCount,     Pure)     /* Of a Call. */                                                                        \
  X(PureHelper,      Pure)     /* `pointer` is a Helper, here and in CallHelper. */                                    \
  X(LoadImmutable,   Pure)     /* `pointer` is a Field, and `number` adds to its offset; likewise in Load, Store. */   \
  X(Load,            Read)                                                                                             \
  X(LoadSlot,        Read)     /* (container, index). `number` is the offset of index 0; `pointer` the family. */      \
  X(LoadRegister,    Read)     /* (address) */                                                                         \
  X(LoadRaw,         Read)    /* (data, index). `pointer` is a RawType, here and in StoreRaw. */                       \
  X(Border,          Read)     /* Object::border. */                                                                   \
  X(NewObject,       Effect)   /* `pointer` is the Shape, `number` its inline capacity. */                             \
  X(NewSlotArray,    Effect)   /* `number` is the capacity. */                                                         \
  X(NewCell,         Effect)  /* `number` is its size, and `pointer` its CellKind. Stores fill it in. */               \
  X(NewBox,          Effect)   /* (value) */                                                                           \
  X(NewClosure,      Effect)   /* (boxes...). `pointer` is the Code. One that is embedded in an object has its */     \
                               /* shape and prototype last, and its `detail` for a `number`. */                        \
  X(Store,           Effect)   /* (container, value) */                                                                \
  X(StoreSlot,       Effect)   /* (container, index, value) */                                                         \
  X(StoreRaw,        Effect)  /* (data, index, number) */                                                              \
  X(StoreRegister,   Effect)   /* (address, value) */                                                                  \
  X(CallHelper,      Effect)                                                                                           \
  X(Guard,           Effect)   /* Exits unless its input holds. */                                                     \
  X(CheckType,       Effect)   /* Exits unless its input has the type `number`, and is then that input. */             \
                               /* Without a state, it has been proved. */                                              \
  X(Poll,            Effect)   /* (slots in use). `number`: its loop has lost an allocation. */                        \
  X(Call,            Effect)   /* (slots in use, function, executable, arguments, count). `number`: a tail call. */    \
  X(SlowPath,        Effect)   /* (slots in use). Runs its state's instruction; true if that jumps. */                 \
  X(Goto,            End)                                                                                              \
  X(Branch,          End)                                                                                              \
  X(Exit,            End)                                                                                              \
  X(Return,          End)      /* (first result, count) */                                                             \
  X(TailCall,        End)      /* (function, executable, count) */
// clang-format on

enum class Op : uint8_t {
#define WEFT_OPERATION(name, nature) name,
  WEFT_OPERATIONS(WEFT_OPERATION)
#undef WEFT_OPERATION
};

enum class Nature : uint8_t {
  Pure,    // Equal inputs give an equal result.
  Read,    // May go if it is unused.
  Effect,  // Stays unless a pass proves it idle.
  End,     // The last of a block.
};

struct OperationInfo {
  const char* name;
  Nature nature;
};

inline constexpr OperationInfo kOperationInfo[] = {
#define WEFT_OPERATION(name, nature) {#name, Nature::nature},
    WEFT_OPERATIONS(WEFT_OPERATION)
#undef WEFT_OPERATION
};

constexpr Nature nature_of(Op op) { return kOperationInfo[static_cast<size_t>(op)].nature; }
constexpr const char* name_of(Op op) { return kOperationInfo[static_cast<size_t>(op)].name; }

}  // namespace weft::jit
