// The built-ins that optimized code can run without a call. jit/js has the code for each.
#pragma once

#include <array>

#include "vm/stack/builtin.h"

namespace weft::js::intrinsic_id {

inline constexpr IntrinsicId kArray, kArrayIncludes, kArrayIndexOf, kArrayIsArray, kArrayPop, kArrayPush, kArraySlice;
inline constexpr IntrinsicId kArrayEvery, kArrayFilter, kArrayFind, kArrayFindIndex, kArrayForEach, kArrayMap,
    kArrayReduce, kArraySome;
inline constexpr IntrinsicId kBoundFunction, kFunctionApply, kFunctionCall, kFunctionHasInstance;
inline constexpr IntrinsicId kMapDelete, kMapGet, kMapHas, kMapSet, kMapSize, kSetAdd, kSetDelete, kSetHas, kSetSize,
    kWeakMapGet, kWeakMapHas, kWeakSetHas;
inline constexpr IntrinsicId kMathAbs, kMathAcos, kMathAsin, kMathAtan, kMathCeil, kMathCos, kMathExp, kMathFloor,
    kMathFround, kMathImul, kMathLog, kMathLog10, kMathLog2, kMathMax, kMathMin, kMathPow, kMathRound, kMathSin,
    kMathSqrt, kMathTan, kMathTanh, kMathTrunc;
inline constexpr IntrinsicId kObjectHasOwn, kObjectHasOwnProperty;
inline constexpr IntrinsicId kStringFromCharCode, kStringCharAt, kStringCharCodeAt, kStringSlice, kStringSubstring;
inline constexpr IntrinsicId kStringCodePointAt, kStringEndsWith, kStringIncludes, kStringIndexOf, kStringStartsWith;
inline constexpr IntrinsicId kIsNan, kNumberIsInteger;
inline constexpr IntrinsicId kTypedArrayLength;
inline constexpr std::array<IntrinsicId, 12> kDataViewGet{}, kDataViewSet{};  // By ElementKind.

}  // namespace weft::js::intrinsic_id
