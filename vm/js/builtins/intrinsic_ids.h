// The built-ins that the optimizer can compute without a call. jit/js/intrinsics.cpp says how.
#pragma once

#include "vm/stack/builtin.h"

namespace weft::js::intrinsic_id {

inline constexpr IntrinsicId kArray, kArrayIsArray, kArrayPop, kArrayPush;
inline constexpr IntrinsicId kFunctionCall;
inline constexpr IntrinsicId kMathAbs, kMathAcos, kMathAsin, kMathAtan, kMathCeil, kMathCos, kMathExp, kMathFloor,
    kMathFround, kMathImul, kMathLog, kMathLog10, kMathLog2, kMathMax, kMathMin, kMathPow, kMathRound, kMathSin,
    kMathSqrt, kMathTan, kMathTanh, kMathTrunc;
inline constexpr IntrinsicId kStringFromCharCode, kStringCharAt, kStringCharCodeAt, kStringSlice, kStringSubstring;
inline constexpr IntrinsicId kTypedArrayLength;

}  // namespace weft::js::intrinsic_id
