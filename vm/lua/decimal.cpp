// The numbers that programs print most, such as prices, are rounded exactly by one wide multiplication and a shift.
// That is several times as fast as the general method, which the rest are left to.
#include "vm/lua/decimal.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

namespace weft::lua {
namespace {

using Wide = unsigned __int128;

constexpr int kMaxDecimals = 19;
constexpr auto kPowersOfTen = [] {
  std::array<uint64_t, kMaxDecimals + 1> powers{1};
  for (size_t i = 1; i < powers.size(); i++) powers[i] = 10 * powers[i - 1];
  return powers;
}();

// The magnitude times 10^decimals, rounded to the nearest whole number, and from a tie to the even one.
std::optional<uint64_t> scale(double magnitude, int decimals) {
  constexpr int kFractionBits = 52, kBias = 1023;
  constexpr uint64_t kHiddenBit = uint64_t{1} << kFractionBits;
  if (decimals > kMaxDecimals) return std::nullopt;
  if (magnitude == 0) return 0;
  auto bits = std::bit_cast<uint64_t>(magnitude);
  int shift = kBias + kFractionBits - static_cast<int>(bits >> kFractionBits);
  if (shift < 1 || shift > 127) return std::nullopt;
  Wide exact = Wide{(bits & (kHiddenBit - 1)) | kHiddenBit} * kPowersOfTen[decimals];
  Wide below_half = (Wide{1} << (shift - 1)) - 1;
  Wide rounded = (exact + below_half + (exact >> shift & 1)) >> shift;
  return rounded <= UINT64_MAX ? std::optional(static_cast<uint64_t>(rounded)) : std::nullopt;
}

// Null if the number is not of the common kind.
char* write_fixed(char* out, double magnitude, int decimals) {
  std::optional<uint64_t> scaled = scale(magnitude, decimals);
  if (!scaled) return nullptr;
  uint64_t unit = kPowersOfTen[decimals];
  char* point = std::to_chars(out, out + kMaxDecimals + 1, *scaled / unit).ptr;
  if (decimals == 0) return point;
  *point = '.';
  uint64_t fraction = *scaled % unit;
  for (int place = decimals; place > 0; place--, fraction /= 10) point[place] = static_cast<char>('0' + fraction % 10);
  return point + decimals + 1;
}

// Likewise. It takes only numbers that get no exponent, however they are rounded.
char* write_general(char* out, double magnitude, int precision) {
  // Each of these fractions is rounded up, so no smaller float reaches the true power of ten.
  constexpr double kPowers[] = {1e-4, 1e-3, 1e-2, 1e-1, 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,
                                1e6,  1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  constexpr int kLeastExponent = -4;
  const double* above = std::ranges::find_if(kPowers, [&](double power) { return magnitude < power; });
  if (above == std::begin(kPowers) || above == std::end(kPowers)) return nullptr;
  int decimals = precision - (kLeastExponent + static_cast<int>(above - kPowers));
  char* end = decimals > 0 && precision > 0 ? write_fixed(out, magnitude, decimals) : nullptr;
  if (end == nullptr) return nullptr;
  while (end[-1] == '0') end--;
  return end[-1] == '.' ? end - 1 : end;
}

}  // namespace

char* write_decimal(std::span<char> buffer, double number, std::chars_format notation, int precision) {
  char* first = buffer.data();
  *first = '-';
  char* digits = std::signbit(number) ? first + 1 : first;
  char* end = nullptr;
  if (notation == std::chars_format::fixed) end = write_fixed(digits, std::fabs(number), precision);
  if (notation == std::chars_format::general) end = write_general(digits, std::fabs(number), precision);
  return end != nullptr ? end : std::to_chars(first, first + buffer.size(), number, notation, precision).ptr;
}

}  // namespace weft::lua
