// The instructions that the quick back end uses. Unless its name says otherwise, one changes its register by its
// operand.
#pragma once

#include "jit/quick/x86_64/encoder.h"

namespace weft::jit::quick::form {

// For these, the form for a single byte is one less.
inline constexpr Form kMove{0x8b}, kStore{0x89}, kStoreImmediate{0xc7}, kTest{0x85}, kExchange{0x87};
inline constexpr Form kWithImmediate{0x81}, kUnary{0xf7}, kShiftByImmediate{0xc1}, kShiftByCl{0xd3};
constexpr Form sized(Form form, uint8_t bytes) { return {bytes == 1 ? form.opcode - 1 : form.opcode}; }

// Opcode extensions, which go in the register field of the forms that have no register.
enum Arithmetic : uint8_t { kAdd = 0, kOr = 1, kAnd = 4, kSubtract = 5, kXor = 6, kCompare = 7 };
enum Shift : uint8_t { kRotateLeft = 0, kShiftLeft = 4, kShiftRightUnsigned = 5, kShiftRight = 7 };
enum Unary : uint8_t { kTestImmediate = 0, kDivideUnsigned = 6, kDivide = 7 };
enum Indirect : uint8_t { kCallIndirectly = 2, kJumpIndirectly = 4 };

constexpr Form arithmetic(Arithmetic operation) { return {operation * 8U + 3}; }
constexpr Form move_if(Flags flags) { return {0x0f40U + static_cast<uint8_t>(flags)}; }
constexpr Form set_if(Flags flags) { return {0x0f90U + static_cast<uint8_t>(flags)}; }

inline constexpr Form kWithByteImmediate{0x83}, kMultiply{0x0faf}, kAddress{0x8d}, kIndirect{0xff};
inline constexpr Form kZeroExtendByte{0x0fb6}, kZeroExtendHalf{0x0fb7};
inline constexpr Form kSignExtendByte{0x0fbe}, kSignExtendHalf{0x0fbf}, kSignExtendWord{0x63};

inline constexpr uint8_t kDouble = 0xf2, kSingle = 0xf3, kPacked = 0x66;
inline constexpr Form kMoveFloat{0x0f28}, kLoadDouble{0x0f10, kDouble}, kStoreDouble{0x0f11, kDouble};
inline constexpr Form kLoadSingle{0x0f10, kSingle}, kStoreSingle{0x0f11, kSingle};
inline constexpr Form kBitsToFloat{0x0f6e, kPacked}, kStoreBitsOfFloat{0x0f7e, kPacked};
inline constexpr Form kFloatAdd{0x0f58, kDouble}, kFloatMultiply{0x0f59, kDouble}, kFloatSubtract{0x0f5c, kDouble};
inline constexpr Form kFloatDivide{0x0f5e, kDouble}, kSquareRoot{0x0f51, kDouble}, kRound{0x0f3a0b, kPacked};
inline constexpr Form kFloatAnd{0x0f54}, kFloatXor{0x0f57};  // These two read 16 bytes.
inline constexpr Form kToFloat{0x0f2a, kDouble}, kTruncate{0x0f2c, kDouble};
inline constexpr Form kNarrowFloat{0x0f5a, kDouble}, kWidenFloat{0x0f5a, kSingle};
inline constexpr Form kCompareFloats{0x0f2e, kPacked}, kMaskIf{0x0fc2, kDouble};
inline constexpr uint8_t kRoundDown = 9, kRoundUp = 10, kIfEqual = 0;  // Immediates.

inline constexpr uint8_t kPush = 0x50, kPop = 0x58, kMoveImmediate = 0xb8, kSpreadSign = 0x99;
inline constexpr uint8_t kCall = 0xe8, kJump = 0xe9, kLeave = 0xc9, kReturn = 0xc3;

}  // namespace weft::jit::quick::form
