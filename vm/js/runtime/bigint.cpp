// The arithmetic is libtommath's, which reads a cell's digits in place. Operands that fit a machine word bypass it.
#include "vm/js/runtime/bigint.h"

#include <algorithm>

#include "vm/js/runtime/bigint_digits.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"

namespace weft {

BigInt* BigInt::create(Thread& thread, std::span<const mp_digit> digits, bool is_negative) {
  // There is always a first digit to read, as the library expects.
  size_t bytes = sizeof(BigInt) + std::max(digits.size_bytes(), sizeof(mp_digit));
  auto* bigint = static_cast<BigInt*>(thread.runtime->heap.allocate(bytes, sizeof(BigInt) + sizeof(mp_digit)));
  if (!bigint) give_up_for_lack_of_memory();
  bigint->kind = static_cast<uint8_t>(CellKind::BigInt);
  bigint->used = digits.size();
  bigint->is_negative = is_negative && !digits.empty();
  std::ranges::copy(digits, bigint->digits());
  return bigint;
}

}  // namespace weft

namespace weft::js {

using digits::check;
using digits::Operand;
using digits::Temporary;

namespace {

// Knuth's algorithm D, in the results' own digits. The library's division allocates five numbers, and takes time in
// proportion to the square of the dividend's length however short the divisor is.
void divide_by_digits(const mp_int& dividend, const mp_int& divisor, mp_int& quotient, mp_int& remainder) {
  constexpr int kBits = MP_DIGIT_BIT;
  const int count = divisor.used, steps = std::max(dividend.used - count + 1, 0);
  check(mp_grow(&quotient, steps));
  check(mp_grow(&remainder, dividend.used + 1));
  mp_zero(&quotient);
  mp_zero(&remainder);
  mp_digit* rest = std::copy_n(dividend.dp, dividend.used, remainder.dp) - dividend.used;

  // Each digit of the quotient is guessed from the leading digits, shifted so that the divisor's top bit is set.
  const int shift = kBits - static_cast<int>(std::bit_width(divisor.dp[count - 1]));
  auto shifted = [&](const mp_digit* digits, int index) -> mp_digit {
    if (index < 0) return 0;
    return (digits[index] << shift | (index > 0 ? digits[index - 1] >> (kBits - shift) : 0)) & MP_MASK;
  };
  const mp_digit first = shifted(divisor.dp, count - 1), second = shifted(divisor.dp, count - 2);
  for (int place = steps - 1; place >= 0; place--) {
    __uint128_t top = __uint128_t{shifted(rest, place + count)} << kBits | shifted(rest, place + count - 1);
    auto guess = static_cast<mp_digit>(std::min<__uint128_t>(top / first, MP_MASK));
    __uint128_t left_over = top - __uint128_t{guess} * first;
    if (__uint128_t{guess} * second > (left_over << kBits | shifted(rest, place + count - 2))) guess--;

    int64_t carry = 0;
    for (int i = 0; i < count; i++) {
      __int128_t sum =
          __int128_t{rest[place + i]} + carry - static_cast<__int128_t>(__uint128_t{guess} * divisor.dp[i]);
      rest[place + i] = static_cast<mp_digit>(sum) & MP_MASK;
      carry = static_cast<int64_t>(sum >> kBits);
    }
    int64_t highest = static_cast<int64_t>(rest[place + count]) + carry;
    for (; highest < 0; guess--) {
      mp_digit sum = 0;
      for (int i = 0; i < count; i++, sum >>= kBits)
        rest[place + i] = (sum += rest[place + i] + divisor.dp[i]) & MP_MASK;
      highest += static_cast<int64_t>(sum);
    }
    rest[place + count] = static_cast<mp_digit>(highest);
    quotient.dp[place] = guess;
  }
  quotient.used = steps;
  remainder.used = dividend.used;
  mp_clamp(&quotient);
  mp_clamp(&remainder);
}

}  // namespace

// A long division spends its time in multiplication, which is better than quadratic.
void digits::divide(const mp_int& dividend, const mp_int& divisor, mp_int& quotient, mp_int& remainder) {
  constexpr int kMinDigits = 48, kGuardDigits = 2;
  int quotient_digits = dividend.used - divisor.used;
  if (std::min(quotient_digits, divisor.used) < kMinDigits)
    return divide_by_digits(dividend, divisor, quotient, remainder);

  Temporary top, part;
  if (int dropped = divisor.used - quotient_digits - kGuardDigits; dropped > 0) {
    // The leading digits decide a short quotient, or make it just too large.
    check(mp_div_2d(&dividend, dropped * MP_DIGIT_BIT, &top, nullptr));
    check(mp_div_2d(&divisor, dropped * MP_DIGIT_BIT, &part, nullptr));
    divide(top, part, quotient, remainder);
    check(mp_mul(&quotient, &divisor, &part));
    check(mp_sub(&dividend, &part, &remainder));
    for (; mp_isneg(&remainder); check(mp_decr(&quotient))) check(mp_add(&remainder, &divisor, &remainder));
    return;
  }
  // A long quotient is found in two halves.
  int half = quotient_digits / 2;
  check(mp_div_2d(&dividend, half * MP_DIGIT_BIT, &top, &part));
  divide(top, divisor, quotient, remainder);
  check(mp_lshd(&remainder, half));
  check(mp_add(&remainder, &part, &top));
  divide(top, divisor, part, remainder);
  check(mp_lshd(&quotient, half));
  check(mp_add(&quotient, &part, &quotient));
}

namespace {

constexpr int64_t kMaxBits = BigInt::kMaxBits;

BigInt* from_wide(Thread& thread, __int128_t number) {
  mp_digit digits[3];
  size_t used = 0;
  for (__uint128_t rest = number < 0 ? -number : number; rest != 0; rest >>= MP_DIGIT_BIT)
    digits[used++] = rest & MP_MASK;
  return BigInt::create(thread, {digits, used}, number < 0);
}

// For a magnitude of 2^53 or more.
void set_large_double(mp_int& number, double whole) {
  int exponent = std::ilogb(whole) - 52;
  mp_set_i64(&number, static_cast<int64_t>(std::ldexp(whole, -exponent)));
  check(mp_mul_2d(&number, exponent, &number));
}

Thrown throw_too_big(Thread& thread) { return throw_range_error(thread, "Maximum BigInt size exceeded"); }

std::optional<__int128_t> operate_on_words(BigIntOperation operation, __int128_t left, int64_t right) {
  switch (operation) {
    case BigIntOperation::Add: return left + right;
    case BigIntOperation::Subtract: return left - right;
    case BigIntOperation::Multiply: return left * right;
    case BigIntOperation::Divide: return left / right;
    case BigIntOperation::Remainder: return left % right;
    case BigIntOperation::And: return left & right;
    case BigIntOperation::Or: return left | right;
    case BigIntOperation::Xor: return left ^ right;
    case BigIntOperation::ShiftLeft: return right >= 0 && right < 64 ? std::optional(left << right) : std::nullopt;
    case BigIntOperation::ShiftRight: return right >= 0 && right < 64 ? std::optional(left >> right) : std::nullopt;
    case BigIntOperation::Power: return std::nullopt;
  }
}

// The magnitude as a count of bits, clamped to just above kMaxBits.
int64_t as_bit_count(const BigInt* bigint) {
  return bigint->used > 1 ? kMaxBits + 1 : std::min<int64_t>(bigint->digits()[0], kMaxBits + 1);
}

// These two give false if the result would be too big.
bool shift(const mp_int& number, int64_t count, bool leftwards, mp_int& result) {
  if (mp_iszero(&number)) return true;
  if (leftwards && count > kMaxBits) return false;
  check(leftwards ? mp_mul_2d(&number, count, &result) : mp_signed_rsh(&number, count, &result));
  return true;
}

bool raise(const mp_int& base, const BigInt* exponent, mp_int& result) {
  int64_t bits = mp_count_bits(&base), count = as_bit_count(exponent);
  if (bits <= 1 && count > 2) count = 2 - exponent->digits()[0] % 2;
  if ((bits - 1) * count > kMaxBits) return false;
  check(mp_expt_u32(&base, count, &result));
  return true;
}

// Room on the machine stack for a result that is known to be short, so that the library allocates nothing.
struct ShortResult : mp_int {
  static constexpr int kMaxDigits = 92;

  explicit ShortResult(int digit_count) : mp_int{0, digit_count, MP_ZPOS, storage} {
    std::fill_n(storage, digit_count, 0);
  }
  ShortResult(const ShortResult&) = delete;

  mp_digit storage[kMaxDigits];
};

// An upper bound on the digits of the result, and on the room that the library asks for.
int64_t most_digits(BigIntOperation operation, const BigInt* left, const BigInt* right) {
  constexpr int kSpare = 2;
  if (operation == BigIntOperation::Power) return INT64_MAX;
  bool shifts = operation == BigIntOperation::ShiftLeft || operation == BigIntOperation::ShiftRight;
  return left->used + (shifts ? as_bit_count(right) / MP_DIGIT_BIT : right->used) + kSpare;
}

void truncating_divide(const mp_int& dividend, const mp_int& divisor, bool wants_quotient, mp_int& result,
                       mp_int& other) {
  digits::divide(digits::magnitude_of(dividend), digits::magnitude_of(divisor), wants_quotient ? result : other,
                 wants_quotient ? other : result);
  if (wants_quotient ? dividend.sign != divisor.sign : mp_isneg(&dividend)) check(mp_neg(&result, &result));
}

bool operate(BigIntOperation operation, const BigInt* left, const BigInt* right, mp_int& result, mp_int& spare) {
  Operand a(left), b(right);
  switch (operation) {
    case BigIntOperation::Add: check(mp_add(&a, &b, &result)); break;
    case BigIntOperation::Subtract: check(mp_sub(&a, &b, &result)); break;
    case BigIntOperation::Multiply: check(mp_mul(&a, &b, &result)); break;
    case BigIntOperation::Divide:
    case BigIntOperation::Remainder:
      truncating_divide(a, b, operation == BigIntOperation::Divide, result, spare);
      break;
    case BigIntOperation::And: check(mp_and(&a, &b, &result)); break;
    case BigIntOperation::Or: check(mp_or(&a, &b, &result)); break;
    case BigIntOperation::Xor: check(mp_xor(&a, &b, &result)); break;
    case BigIntOperation::ShiftLeft: return shift(a, as_bit_count(right), !right->is_negative, result);
    case BigIntOperation::ShiftRight: return shift(a, as_bit_count(right), right->is_negative, result);
    case BigIntOperation::Power: return raise(a, right, result);
  }
  return true;
}

}  // namespace

void register_bigint_kind(Thread& thread) {
  heap_of(thread).register_kind(static_cast<uint8_t>(CellKind::BigInt), {.name = "bigint", .acyclic = true});
}

BigInt* bigint_from_int64(Thread& thread, int64_t number) { return from_wide(thread, number); }
BigInt* bigint_from_uint64(Thread& thread, uint64_t number) { return from_wide(thread, number); }

BigInt* bigint_from_double(Thread& thread, double whole) {
  if (std::fabs(whole) < 0x1p63) return from_wide(thread, static_cast<int64_t>(whole));
  Temporary number;
  set_large_double(number, whole);
  return BigInt::create(thread, number);
}

Result<BigInt*> to_bigint(Thread& thread, Value value) {
  value = TRY(to_primitive(thread, value, Hint::Number));
  if (value.is_bigint()) return value.as_bigint();
  if (value.is_boolean()) return from_wide(thread, to_boolean(value));
  if (value.is_string()) {
    if (BigInt* bigint = string_to_bigint(thread, view_of(thread, value.as_string()))) return bigint;
  }
  return throw_error(thread, value.is_string() ? Intrinsic::SyntaxError : Intrinsic::TypeError,
                     "Cannot convert " + describe(thread, value) + " to a BigInt");
}

bool is_zero(const BigInt* bigint) { return bigint->used == 0; }

uint64_t bigint_low_bits(const BigInt* bigint) {
  uint64_t magnitude = bigint->digits()[0] | (bigint->used > 1 ? bigint->digits()[1] << MP_DIGIT_BIT : 0);
  return bigint->is_negative ? -magnitude : magnitude;
}

std::optional<int64_t> bigint_to_int64(const BigInt* bigint) {
  if (bigint->used > 2 || (bigint->used == 2 && bigint->digits()[1] >> (64 - MP_DIGIT_BIT) != 0)) return std::nullopt;
  auto number = static_cast<int64_t>(bigint_low_bits(bigint));
  return (number < 0) == bigint->is_negative ? std::optional(number) : std::nullopt;
}

// The top two digits, and whether anything is set below them, are enough to round correctly.
double bigint_to_double(const BigInt* bigint) {
  const mp_digit* digits = bigint->digits();
  int lower = std::max(bigint->used - 2, 0);
  __uint128_t top = bigint->used > 1 ? __uint128_t{digits[lower + 1]} << MP_DIGIT_BIT | digits[lower] : digits[0];
  top |= std::any_of(digits, digits + lower, std::identity());
  double magnitude = std::ldexp(static_cast<double>(top), lower * MP_DIGIT_BIT);
  return bigint->is_negative ? -magnitude : magnitude;
}

uint32_t hash_bigint(const BigInt* bigint) {
  return String::hash_of({reinterpret_cast<const char*>(bigint->digits()), bigint->used * sizeof(mp_digit)});
}

int compare_bigints(const BigInt* left, const BigInt* right) {
  Operand a(left), b(right);
  return mp_cmp(&a, &b);
}

int compare_bigint_with_number(const BigInt* left, double right) {
  if (std::isinf(right)) return right > 0 ? -1 : 1;
  double rounded = bigint_to_double(left);
  if (rounded != right) return rounded < right ? -1 : 1;
  if (std::fabs(right) < 0x1p53) return 0;
  Operand a(left);
  Temporary b;
  set_large_double(b, right);
  return mp_cmp(&a, &b);
}

Result<BigInt*> bigint_operate(Thread& thread, BigIntOperation operation, const BigInt* left, const BigInt* right) {
  bool divides = operation == BigIntOperation::Divide || operation == BigIntOperation::Remainder;
  if (divides && is_zero(right)) return throw_range_error(thread, "Division by zero");
  if (operation == BigIntOperation::Power && right->is_negative) {
    return throw_range_error(thread, "Exponent must be non-negative");
  }
  if (auto a = bigint_to_int64(left), b = bigint_to_int64(right); a && b) {
    if (auto result = operate_on_words(operation, *a, *b)) return from_wide(thread, *result);
  }
  if (int64_t most = most_digits(operation, left, right); most <= ShortResult::kMaxDigits) {
    ShortResult result(static_cast<int>(most)), spare(divides ? static_cast<int>(most) : 0);
    WEFT_CHECK(operate(operation, left, right, result, spare) && result.dp == result.storage);
    return BigInt::create(thread, result);
  }
  Temporary result, spare;
  if (!operate(operation, left, right, result, spare) || mp_count_bits(&result) > kMaxBits)
    return throw_too_big(thread);
  return BigInt::create(thread, result);
}

BigInt* bigint_negate(Thread& thread, const BigInt* bigint) {
  return BigInt::create(thread, {bigint->digits(), size_t(bigint->used)}, !bigint->is_negative);
}

BigInt* bigint_complement(Thread& thread, const BigInt* bigint) {
  Operand number(bigint);
  Temporary result;
  check(mp_complement(&number, &result));
  return BigInt::create(thread, result);
}

Result<BigInt*> bigint_truncate(Thread& thread, BigInt* bigint, uint64_t bits, bool is_signed) {
  if (bits <= 64) {
    uint64_t top = bits == 0 ? 0 : bigint_low_bits(bigint) << (64 - bits);
    return from_wide(thread, (is_signed ? __int128_t{static_cast<int64_t>(top)} : __int128_t{top}) >> (64 - bits));
  }
  Operand number(bigint);
  if (bits > uint64_t(mp_count_bits(&number)) && (is_signed || !bigint->is_negative)) return bigint;
  if (bits > kMaxBits) return throw_too_big(thread);
  Temporary modulus, result;
  check(mp_2expt(&modulus, bits));
  check(mp_mod_2d(&number, bits, &result));
  if (mp_isneg(&result)) check(mp_add(&result, &modulus, &result));
  if (is_signed && uint64_t(mp_count_bits(&result)) == bits) check(mp_sub(&result, &modulus, &result));
  return BigInt::create(thread, result);
}

}  // namespace weft::js
