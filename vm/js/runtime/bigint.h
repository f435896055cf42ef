// A BigInt is an immutable cell of CellKind::BigInt that refers to nothing. bigint.cpp defines it, and all of these.
#pragma once

#include <optional>

#include "vm/js/runtime/strings.h"

namespace weft::js {

// clang-format off
#define WEFT_BIGINT_OPERATIONS(X) \
  X(Add) X(Subtract) X(Multiply) X(Divide) X(Remainder) X(Power) X(And) X(Or) X(Xor) X(ShiftLeft) X(ShiftRight)
// clang-format on

enum class BigIntOperation : uint8_t {
#define WEFT_OPERATION(name) name,
  WEFT_BIGINT_OPERATIONS(WEFT_OPERATION)
#undef WEFT_OPERATION
};

void register_bigint_kind(Thread& thread);

BigInt* bigint_from_int64(Thread& thread, int64_t number);
BigInt* bigint_from_uint64(Thread& thread, uint64_t number);
BigInt* bigint_from_double(Thread& thread, double whole);
BigInt* string_to_bigint(Thread& thread, StringView text);  // #sec-stringtobigint. Null for invalid text.
Result<BigInt*> to_bigint(Thread& thread, Value value);

bool is_zero(const BigInt* bigint);
uint64_t bigint_low_bits(const BigInt* bigint);                // Modulo 2^64.
std::optional<int64_t> bigint_to_int64(const BigInt* bigint);  // Nothing if it does not fit.
double bigint_to_double(const BigInt* bigint);
String* bigint_to_string(Thread& thread, const BigInt* bigint, int radix = 10);

uint32_t hash_bigint(const BigInt* bigint);
int compare_bigints(const BigInt* left, const BigInt* right);
int compare_bigint_with_number(const BigInt* left, double right);  // `right` must not be NaN.

Result<BigInt*> bigint_operate(Thread& thread, BigIntOperation operation, const BigInt* left, const BigInt* right);
BigInt* bigint_negate(Thread& thread, const BigInt* bigint);
BigInt* bigint_complement(Thread& thread, const BigInt* bigint);
// As BigInt.asIntN or BigInt.asUintN.
Result<BigInt*> bigint_truncate(Thread& thread, BigInt* bigint, uint64_t bits, bool is_signed);

}  // namespace weft::js
