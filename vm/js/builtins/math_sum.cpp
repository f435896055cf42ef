// #sec-math.sumprecise
#include <bit>

#include "vm/js/builtins/parts.h"

namespace weft::js {
namespace {

// Adds finite doubles without rounding, as one integer that counts the smallest of them, 2^-1074. Each digit has 32
// bits and room for carries, which are settled only now and then.
class ExactSum {
 public:
  void add(double number) {
    auto bits = std::bit_cast<uint64_t>(number);
    int exponent = static_cast<int>(bits >> kFractionBits & 0x7ff), shift = std::max(exponent - 1, 0);
    uint64_t significand = (bits & ((uint64_t{1} << kFractionBits) - 1)) | uint64_t{exponent != 0} << kFractionBits;
    __uint128_t rest = __uint128_t{significand} << shift % kDigitBits;
    for (size_t index = shift / kDigitBits; rest != 0; rest >>= kDigitBits)
      digits_[index++] += (number < 0 ? -1 : 1) * int64_t{static_cast<uint32_t>(rest)};
    if (++count_ % kAdditionsBetweenCarries == 0) carry();
  }

  double rounded() {
    carry();
    bool is_negative = digits_.back() < 0;
    for (int64_t& digit : digits_) digit = is_negative ? -digit : digit;
    carry();
    size_t top = digits_.size() - 1;
    while (top > 2 && digits_[top] == 0) top--;
    __uint128_t leading = 0;
    for (size_t index = top + 1; index-- > top - 2;) leading = leading << kDigitBits | digits_[index];
    // The last bit of `leading` is far below the precision of a double, so it can stand for all the lower digits in
    // rounding.
    leading |= std::ranges::any_of(std::span(digits_).first(top - 2), [](int64_t digit) { return digit != 0; });
    double size = std::ldexp(static_cast<double>(leading), static_cast<int>(top - 2) * kDigitBits + kLowestExponent);
    return is_negative ? -size : size;
  }

 private:
  static constexpr int kDigitBits = 32, kFractionBits = 52, kLowestExponent = -1074;
  static constexpr uint64_t kAdditionsBetweenCarries = 1 << 29;

  void carry() {
    for (size_t index = 0; index + 1 < digits_.size(); index++) {
      digits_[index + 1] += digits_[index] >> kDigitBits;
      digits_[index] = static_cast<uint32_t>(digits_[index]);
    }
  }

  std::array<int64_t, 69> digits_{};  // Enough for 2^53 of the largest double.
  uint64_t count_ = 0;
};

}  // namespace

Result<Value> sum_precisely(Thread& thread, Arguments arguments) {
  ExactSum finite;
  double others = -0.0;  // Settles the sign of a zero, and what infinities and NaNs make.
  TRY(iterate(thread, arguments[0], [&](Value item) -> Result<void> {
    if (!item.is_number()) return throw_is_not(thread, item, "a number");
    double number = item.to_float();
    bool is_ordinary = std::isfinite(number) && number != 0;
    if (is_ordinary) finite.add(number);
    others += is_ordinary ? 0.0 : number;
    return {};
  }));
  return number_value(others != 0 || std::signbit(others) ? others : finite.rounded());
}

}  // namespace weft::js
