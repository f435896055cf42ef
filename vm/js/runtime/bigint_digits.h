// The cell of a BigInt, and its view as libtommath's mp_int. Only the files that implement bigint.h include this.
#pragma once

#include <tommath.h>

#include "vm/js/runtime/bigint.h"

namespace weft {

class BigInt : public gc::Cell {
 public:
  static constexpr int64_t kMaxBits = 1 << 24;

  static BigInt* create(Thread& thread, std::span<const mp_digit> digits, bool is_negative);
  static BigInt* create(Thread& thread, const mp_int& number) {
    return create(thread, {number.dp, static_cast<size_t>(number.used)}, number.sign == MP_NEG);
  }

  mp_digit* digits() const { return reinterpret_cast<mp_digit*>(const_cast<BigInt*>(this) + 1); }

  int32_t used;  // The last digit is not 0.
  bool is_negative;
};

}  // namespace weft

namespace weft::js {

namespace digits {

inline void check(mp_err status) {
  if (status == MP_MEM) give_up_for_lack_of_memory();
  WEFT_CHECK(status == MP_OKAY);
}

// A view of a BigInt's digits that libtommath can read.
struct Operand : mp_int {
  explicit Operand(const BigInt* bigint)
      : mp_int{bigint->used, bigint->used, bigint->is_negative ? MP_NEG : MP_ZPOS, bigint->digits()} {}
};

struct Temporary : mp_int {
  Temporary() { check(mp_init(this)); }
  Temporary(const Temporary&) = delete;
  ~Temporary() { mp_clear(this); }
};

inline mp_int magnitude_of(mp_int number) {
  number.sign = MP_ZPOS;
  return number;
}

// The operands must not be negative, and the results must not alias them.
void divide(const mp_int& dividend, const mp_int& divisor, mp_int& quotient, mp_int& remainder);

}  // namespace digits
}  // namespace weft::js
