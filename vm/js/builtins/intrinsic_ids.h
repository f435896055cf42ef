// The built-ins that the optimizer can compute without a call. jit/js/intrinsics.cpp says how.
#pragma once

#include "vm/stack/builtin.h"

namespace weft::js::intrinsic_id {

inline constexpr IntrinsicId kArray, kArrayIsArray, kArrayPop, kArrayPush;
inline constexpr IntrinsicId kFunctionCall;
inline constexpr IntrinsicId kMathAbs, kMathCeil, kMathCos, kMathExp, kMathFloor, kMathFround, kMathImul, kMathLog,
    kMathMax, kMathMin, kMathPow, kMathRound, kMathSin, kMathSqrt, kMathTrunc;
inline constexpr IntrinsicId kStringFromCharCode, kStringCharAt, kStringCharCodeAt, kStringSlice, kStringSubstring;
inline constexpr IntrinsicId kTypedArrayLength;

}  // namespace weft::js::intrinsic_id
