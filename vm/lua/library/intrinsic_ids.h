// The built-ins that the optimizer can compute without a call. jit/lua/intrinsics.cpp says how.
#pragma once

#include "vm/stack/builtin.h"

namespace weft::lua::intrinsic_id {

inline constexpr IntrinsicId kAssert, kGetMetatable, kIpairs, kPairs, kRawGet, kSelect, kSetMetatable, kType;
inline constexpr IntrinsicId kMathAbs, kMathAcos, kMathAsin, kMathCeil, kMathCos, kMathExp, kMathFloor, kMathLog,
    kMathMax, kMathMin, kMathRandom, kMathSin, kMathSqrt, kMathTan;
inline constexpr IntrinsicId kStringByte, kStringChar, kStringLen, kStringSub;
inline constexpr IntrinsicId kTableInsert, kTableRemove;

}  // namespace weft::lua::intrinsic_id
