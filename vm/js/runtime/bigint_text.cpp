// BigInts as text, and back. A long numeral is cut in halves, so the time goes into fast multiplications.
#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "vm/js/runtime/bigint_digits.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/support/number_text.h"

namespace weft::js {
namespace {

using digits::check;
using digits::Temporary;

class Converter {
 public:
  explicit Converter(int radix) : radix_(radix) {
    for (; chunk_scale_ <= MP_MASK / radix; chunk_scale_ *= radix) ++chunk_width_;
  }

  // Fills all of the text, with zeroes in front.
  void write(const mp_int& number, std::span<char> text) {
    if (is_short(text.size())) return write_by_chunks(number, text);
    auto [low_width, scale] = split(text.size());
    Temporary high, low;
    digits::divide(number, *scale, high, low);
    write(high, text.first(text.size() - low_width));
    write(low, text.last(low_width));
  }

  // `number` must start as 0.
  void read(std::string_view text, mp_int& number) {
    if (is_short(text.size())) return read_by_chunks(text, number);
    auto [low_width, scale] = split(text.size());
    Temporary low;
    read(text.substr(0, text.size() - low_width), number);
    read(text.substr(text.size() - low_width), low);
    check(mp_mul(&number, scale, &number));
    check(mp_add(&number, &low, &number));
  }

 private:
  static constexpr size_t kMaxShortChunks = 32;

  bool is_short(size_t width) const { return width <= kMaxShortChunks * chunk_width_; }

  // The width of a numeral's lower part, and the radix to that power.
  std::pair<size_t, const mp_int*> split(size_t width) {
    size_t level = std::bit_width((width - 1) / chunk_width_) - 1;
    while (scales_.size() <= level) {
      auto scale = std::make_unique<Temporary>();
      scales_.empty() ? mp_set(scale.get(), chunk_scale_) : check(mp_sqr(scales_.back().get(), scale.get()));
      scales_.push_back(std::move(scale));
    }
    return {chunk_width_ << level, scales_[level].get()};
  }

  void write_by_chunks(const mp_int& number, std::span<char> text) const {
    Temporary rest;
    check(mp_copy(&number, &rest));
    mp_digit chunk = 0;
    for (size_t written = 0; written < text.size(); ++written, chunk /= radix_) {
      if (written % chunk_width_ == 0) check(mp_div_d(&rest, chunk_scale_, &rest, &chunk));
      text[text.size() - 1 - written] = digit_character(chunk % radix_);
    }
  }

  void read_by_chunks(std::string_view text, mp_int& number) const {
    for (size_t at = 0; at < text.size(); at += chunk_width_) {
      mp_digit chunk = 0, scale = 1;
      for (char digit : text.substr(at, chunk_width_)) {
        chunk = chunk * radix_ + digit_value(digit);
        scale *= radix_;
      }
      check(mp_mul_d(&number, scale, &number));
      check(mp_add_d(&number, chunk, &number));
    }
  }

  int radix_;
  mp_digit chunk_scale_ = 1;  // The largest power of the radix that fits one of the library's digits.
  size_t chunk_width_ = 0;
  std::vector<std::unique_ptr<Temporary>> scales_;  // That power, squared again and again.
};

}  // namespace

BigInt* string_to_bigint(Thread& thread, StringView text) {
  std::string storage;
  std::string_view numeral = numeral_bytes(trim(text), storage);
  int radix = radix_of_prefix(numeral);
  bool is_negative = numeral.starts_with('-');
  size_t prefix = radix != 10 ? 2 : is_negative || numeral.starts_with('+');
  numeral.remove_prefix(prefix);
  if ((prefix != 0 && numeral.empty()) || numeral.size() * std::log2(radix) > BigInt::kMaxBits) return nullptr;
  if (std::ranges::any_of(numeral, [&](char digit) { return digit_value(digit) >= radix; })) return nullptr;

  Temporary number;
  Converter(radix).read(numeral, number);
  if (is_negative) check(mp_neg(&number, &number));
  return BigInt::create(thread, number);
}

String* bigint_to_string(Thread& thread, const BigInt* bigint, int radix) {
  mp_int magnitude = digits::magnitude_of(digits::Operand(bigint));
  constexpr size_t kSpare = 3;  // For the sign, and for rounding.
  std::string text(static_cast<size_t>(mp_count_bits(&magnitude) / std::log2(radix)) + kSpare, '0');
  Converter(radix).write(magnitude, text);
  size_t first = std::min(text.find_first_not_of('0'), text.size() - 1);
  if (bigint->is_negative) text[--first] = '-';
  return make_string(thread, std::string_view(text).substr(first));
}

}  // namespace weft::js
