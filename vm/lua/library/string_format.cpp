// string.format. It writes what printf would, but through <charconv>, which is several times as fast.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "vm/lua/decimal.h"
#include "vm/lua/library/byte_set.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/lua/library/text_buffer.h"

namespace weft::lua {
namespace {

// Room for the largest float with 99 decimals.
using FloatDigits = std::array<char, 512>;

struct Conversion {
  enum Flag : uint8_t { kLeft = 1, kPlus = 2, kSpace = 4, kAlternate = 8, kZeroes = 16, kPrecision = 32 };

  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool is_bare() const { return text.size() == 2; }

  std::string_view text;  // From the '%' to the letter.
  char letter = 0;
  bool is_well_formed = true;
  unsigned flags = 0;
  int width = 0;
  int precision = 0;
};

unsigned flag_of(char c) {
  switch (c) {
    case '-': return Conversion::kLeft;
    case '+': return Conversion::kPlus;
    case ' ': return Conversion::kSpace;
    case '#': return Conversion::kAlternate;
    case '0': return Conversion::kZeroes;
    default: return 0;
  }
}

// The format's final NUL ends every loop here.
Conversion read_conversion(const char* percent) {
  static constexpr ByteSet kModifiers = kDigits | ByteSet("-+ #.");
  Conversion conversion;
  const char* next = percent + 1;
  auto read_number = [&] {
    int number = 0;
    for (int i = 0; i < 2 && kDigits.contains(*next); i++) number = number * 10 + (*next++ - '0');
    return number;
  };
  if (kModifiers.contains(*next)) {
    while (flag_of(*next)) conversion.flags |= flag_of(*next++);
    conversion.width = read_number();
    if (*next == '.') {
      next++;
      conversion.flags |= Conversion::kPrecision;
      conversion.precision = read_number();
    }
    for (; kModifiers.contains(*next); next++) conversion.is_well_formed = false;
  }
  conversion.letter = *next;
  conversion.text = {percent, next + 1};
  return conversion;
}

std::string_view sign_of(const Conversion& conversion, bool is_negative) {
  if (is_negative) return "-";
  if (conversion.has(Conversion::kPlus)) return "+";
  return conversion.has(Conversion::kSpace) ? " " : "";
}

class Formatter {
 public:
  Formatter(Thread& thread, Arguments arguments) : thread_(thread), arguments_(arguments) {}

  Result<Value> format(std::string_view text) {
    for (const char* next = text.begin(); next < text.end();) {
      if (*next != '%') {
        out_.append(*next++);
      } else if (next[1] == '%') {
        out_.append('%');
        next += 2;
      } else {
        if (++index_ >= arguments_.size()) return raise_argument_error(thread_, index_, "no value");
        Conversion conversion = read_conversion(next);
        TRY(convert(conversion));
        next = conversion.text.end();
      }
    }
    return out_.finish(thread_);
  }

 private:
  Result<void> convert(const Conversion& conversion) {
    using enum Conversion::Flag;
    constexpr size_t kMaxConversionLength = 22;
    if (conversion.text.size() > kMaxConversionLength) return raise_error(thread_, "invalid format (too long)");
    switch (conversion.letter) {
      case 'd':
      case 'i': return convert_integer(conversion, 10, kLeft | kPlus | kSpace | kZeroes | kPrecision);
      case 'u': return convert_integer(conversion, 10, kLeft | kZeroes | kPrecision);
      case 'o': return convert_integer(conversion, 8, kLeft | kAlternate | kZeroes | kPrecision);
      case 'x':
      case 'X': return convert_integer(conversion, 16, kLeft | kAlternate | kZeroes | kPrecision);
      case 'e': return convert_float(conversion, std::chars_format::scientific);
      case 'f': return convert_float(conversion, std::chars_format::fixed);
      case 'g': return convert_float(conversion, std::chars_format::general);
      case 'a':
      case 'A':
      case 'E':
      case 'G': return convert_float(conversion, std::nullopt);
      case 'c': return convert_character(conversion);
      case 'p': return convert_pointer(conversion);
      case 's': return convert_string(conversion);
      case 'q': return convert_literal(conversion);
      default: return raise_error(thread_, fmt::format("invalid conversion '{}' to 'format'", quotable(conversion)));
    }
  }

  static std::string_view quotable(const Conversion& conversion) {
    return conversion.text.substr(0, conversion.text.find('\0'));
  }

  Result<void> allow(const Conversion& conversion, unsigned flags) {
    if (conversion.is_well_formed && (conversion.flags & ~flags) == 0) [[likely]]
      return {};
    return raise_error(thread_, fmt::format("invalid conversion specification: '{}'", quotable(conversion)));
  }

  void append_field(const Conversion& conversion, std::string_view body, std::string_view prefix = {}, int zeroes = 0) {
    if (conversion.width == 0 && zeroes == 0) {
      out_.append(prefix);
      out_.append(body);
      return;
    }
    size_t used = prefix.size() + zeroes + body.size();
    size_t padding = std::max<size_t>(conversion.width, used) - used;
    if (!conversion.has(Conversion::kLeft)) out_.fill(padding, ' ');
    out_.append(prefix);
    out_.fill(zeroes, '0');
    out_.append(body);
    if (conversion.has(Conversion::kLeft)) out_.fill(padding, ' ');
  }

  static int zeroes_to_fill(const Conversion& conversion, size_t used) {
    if (!conversion.has(Conversion::kZeroes) || conversion.has(Conversion::kLeft)) return 0;
    return std::max(conversion.width - static_cast<int>(used), 0);
  }

  WEFT_INLINE Result<void> convert_integer(const Conversion& conversion, int base, unsigned flags) {
    int64_t number = TRY(check_integer(thread_, arguments_, index_));
    TRY(allow(conversion, flags));
    bool is_negative = number < 0 && (flags & Conversion::kPlus) != 0;
    uint64_t magnitude = is_negative ? 0 - static_cast<uint64_t>(number) : number;

    char buffer[24];
    char* end = std::to_chars(buffer, std::end(buffer), magnitude, base).ptr;
    if (conversion.letter == 'X')
      std::for_each(buffer, end, [](char& c) { c = c >= 'a' ? static_cast<char>(c ^ 0x20) : c; });
    if (number == 0 && conversion.has(Conversion::kPrecision)) end = buffer;
    std::string_view digits(buffer, end);

    std::string_view prefix = sign_of(conversion, is_negative);
    if (conversion.has(Conversion::kAlternate) && base == 16 && number != 0)
      prefix = conversion.letter == 'X' ? "0X" : "0x";
    int zeroes = conversion.has(Conversion::kPrecision)
                     ? std::max(conversion.precision - static_cast<int>(digits.size()), 0)
                     : zeroes_to_fill(conversion, prefix.size() + digits.size());
    if (conversion.has(Conversion::kAlternate) && base == 8 && zeroes == 0 && digits != "0") zeroes = 1;
    append_field(conversion, digits, prefix, zeroes);
    return {};
  }

  // The rare forms, which have no `notation`, are left to the C library.
  Result<void> convert_float(const Conversion& conversion, std::optional<std::chars_format> notation) {
    double number = TRY(check_float(thread_, arguments_, index_));
    TRY(allow(conversion, ~0U));
    if (!notation || conversion.has(Conversion::kAlternate) || !std::isfinite(number)) {
      append_printed(std::string(conversion.text).c_str(), number);
      return {};
    }
    FloatDigits buffer;
    int precision = conversion.has(Conversion::kPrecision) ? conversion.precision : 6;
    std::string_view digits(buffer.data(), write_decimal(buffer, std::fabs(number), *notation, precision));
    std::string_view sign = sign_of(conversion, std::signbit(number));
    append_field(conversion, digits, sign, zeroes_to_fill(conversion, sign.size() + digits.size()));
    return {};
  }

  void append_printed(const char* conversion, double number) {
    FloatDigits buffer;
    out_.append({buffer.data(), static_cast<size_t>(std::snprintf(buffer.data(), buffer.size(), conversion, number))});
  }

  Result<void> convert_character(const Conversion& conversion) {
    TRY(allow(conversion, Conversion::kLeft));
    auto byte = static_cast<char>(TRY(check_integer(thread_, arguments_, index_)));
    append_field(conversion, {&byte, 1});
    return {};
  }

  Result<void> convert_pointer(const Conversion& conversion) {
    TRY(allow(conversion, Conversion::kLeft));
    Value value = arguments_[index_];
    const void* address = address_of(value);
    append_field(conversion, address != nullptr ? fmt::format("{}", address) : "(null)");
    return {};
  }

  Result<void> convert_string(const Conversion& conversion) {
    std::string_view text = TRY(to_display_string(thread_, arguments_[index_])).as_string()->view();
    if (!conversion.is_bare()) {
      if (text.find('\0') != std::string_view::npos)
        return raise_argument_error(thread_, index_, "string contains zeros");
      TRY(allow(conversion, Conversion::kLeft | Conversion::kPrecision));
      if (conversion.has(Conversion::kPrecision)) text = text.substr(0, conversion.precision);
    }
    append_field(conversion, text);
    return {};
  }

  // %q writes source text that reads back as the same value.
  Result<void> convert_literal(const Conversion& conversion) {
    if (!conversion.is_bare()) return raise_error(thread_, "specifier '%q' cannot have modifiers");
    Value value = arguments_[index_];
    if (value.is_string()) {
      append_quoted(value.as_string()->view());
    } else if (value.is_float()) {
      append_float_literal(value.as_float());
    } else if (value.is_identical(Value::integer(INT64_MIN))) {
      out_.append("0x8000000000000000");  // In decimal it would read as a float.
    } else if (value.is_integer()) {
      out_.append_number(value);
    } else if (value.is_nil() || value.is_boolean()) {
      out_.append(TRY(to_display_string(thread_, value)).as_string()->view());
    } else {
      return raise_argument_error(thread_, index_, "value has no literal form");
    }
    return {};
  }

  void append_float_literal(double number) {
    if (std::isnan(number)) return out_.append("(0/0)");
    if (std::isinf(number)) return out_.append(number > 0 ? "1e9999" : "-1e9999");
    append_printed("%a", number);
  }

  void append_quoted(std::string_view text) {
    static constexpr ByteSet kEscaped = kControls | ByteSet("\"\\");
    out_.append('"');
    for (size_t i = 0; i < text.size(); i++) {
      char c = text[i];
      if (kEscaped.contains(c)) out_.append('\\');
      if (c == '\n' || !kControls.contains(c)) {
        out_.append(c);
      } else {
        bool digit_follows = i + 1 < text.size() && kDigits.contains(text[i + 1]);
        out_.append(fmt::format("{:0{}}", static_cast<int>(c), digit_follows ? 3 : 1));
      }
    }
    out_.append('"');
  }

  Thread& thread_;
  Arguments arguments_;
  size_t index_ = 0;
  TextBuffer out_;
};

Returned string_format(Thread& thread, Arguments arguments) {
  std::string_view text = TRY(check_text(thread, arguments, 0));
  return Formatter(thread, arguments).format(text);
}

constexpr Builtin kFunctions[] = {{"string.format", string_format}};

}  // namespace

void add_string_format(Thread& thread, Object& string) { register_builtins(thread, string, kFunctions); }

}  // namespace weft::lua
