// What the services that write numbers share. ICU takes their options as a skeleton:
// https://unicode-org.github.io/icu/userguide/format_parse/numbers/skeletons.html
#pragma once

#include <unicode/unumberformatter.h>
#include <unicode/unumberrangeformatter.h>

#include "vm/js/intl/options.h"
#include "vm/js/intl/parts.h"

namespace weft::js::intl {

const Texts& all_units();  // Sorted.
bool is_unit(std::string_view text);

// #sec-setnfdigitoptions
struct DigitOptions {
  Result<void> read(const Options& options, int least_fraction, int most_fraction, bool is_compact);
  std::string skeleton() const;
  void show_digits(Settings& settings) const;
  void show_rounding(Settings& settings) const;

  struct Range {
    int least, most;
  };
  int integer_digits = 1, increment = 1;
  std::optional<Range> fraction_digits, significant_digits;
  std::string mode, priority, trailing_zeros;
};

Result<std::string> read_notation(const Options& options);
std::string notation_skeleton(std::string_view notation, std::string_view compact_display);

// #sec-tointlmathematicalvalue
struct ExactNumber {
  static Result<ExactNumber> from(Thread& thread, Value value);
  std::string text() const;

  double nearest = 0;
  std::string digits = {};  // The exact decimal text. Empty if `nearest` is all that is needed.
};

// The two arguments of `formatRange` or `selectRange`. Neither may be undefined or NaN.
struct ExactRange {
  static Result<ExactRange> from(Thread& thread, Value start, Value end);

  ExactNumber start, end;
};

std::string_view type_of_number_field(const Field& field, double number, bool has_unit = false);

class NumberWriter {
 public:
  void open(std::string_view skeleton, std::string locale, Status& status);

  bool has_unit() const { return skeleton_.find(u" unit/") != std::u16string::npos; }
  // Each result lasts until the next call.
  const UFormattedNumber* write(const ExactNumber& number, Status& status);
  const UFormattedNumberRange* write_range(const ExactNumber& start, const ExactNumber& end, Status& status);
  TextParts write_parts(const ExactNumber& number, Status& status);

 private:
  std::u16string skeleton_;
  std::string locale_;
  Owned<UNumberFormatter, unumf_close> formatter_;
  Owned<UFormattedNumber, unumf_closeResult> result_;
  Owned<UNumberRangeFormatter, unumrf_close> range_formatter_;
  Owned<UFormattedNumberRange, unumrf_closeResult> range_result_;
};

}  // namespace weft::js::intl
