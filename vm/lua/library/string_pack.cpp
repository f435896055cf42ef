// string.pack, packsize and unpack.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "vm/lua/library/byte_set.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/positions.h"
#include "vm/lua/library/support.h"
#include "vm/lua/library/text_buffer.h"
#include "vm/support/one_of.h"

namespace weft::lua {
namespace {

constexpr size_t kWordSize = sizeof(uint64_t);
constexpr size_t kMaxIntegerSize = 16;

struct Field {
  // Those before Padding stand for a value.
  enum class Kind : uint8_t {
    Signed,
    Unsigned,
    Float,
    FixedString,
    CountedString,
    TerminatedString,
    Padding,
    Alignment,
    Nothing
  };

  bool has_value() const { return !is_one_of(kind, Kind::Padding, Kind::Alignment, Kind::Nothing); }

  Kind kind = Kind::Nothing;
  size_t size = 0;  // For a counted string, that of the count.
  size_t padding = 0;
};
using Kind = Field::Kind;

// Reads a format, one field at a time.
class Layout {
 public:
  Layout(Thread& thread, std::string_view format) : thread_(thread), next_(format.data()) {}

  bool done() const { return *next_ == '\0'; }
  // Where the nth least significant byte of a number goes.
  size_t place_of(size_t n, size_t size) const { return is_little_endian_ ? n : size - 1 - n; }

  WEFT_INLINE Result<Field> field_at(size_t offset) {
    Field field = TRY(read_option());
    size_t alignment = field.kind == Kind::FixedString ? 1 : field.size;
    if (field.kind == Kind::Alignment) {
      Field model = done() ? Field() : TRY(read_option());
      if (model.kind == Kind::FixedString || model.size == 0)
        return raise_argument_error(thread_, 0, "invalid next option for option 'X'");
      alignment = model.size;
    }
    alignment = std::min(alignment, max_alignment_);
    if (alignment > 1) {
      if (!std::has_single_bit(alignment))
        return raise_argument_error(thread_, 0, "format asks for alignment not power of 2");
      field.padding = -offset & (alignment - 1);
    }
    return field;
  }

 private:
  WEFT_INLINE Result<Field> read_option() {
    char option = *next_++;
    Kind integer = kLowerCase.contains(option) ? Kind::Signed : Kind::Unsigned;
    switch (option) {
      case 'b':
      case 'B': return Field{integer, sizeof(char)};
      case 'h':
      case 'H': return Field{integer, sizeof(short)};
      case 'i':
      case 'I': return Field{integer, TRY(read_integer_size(sizeof(int)))};
      case 'l':
      case 'L':
      case 'j':
      case 'J':
      case 'T': return Field{integer, kWordSize};
      case 'f': return Field{Kind::Float, sizeof(float)};
      case 'd':
      case 'n': return Field{Kind::Float, sizeof(double)};
      case 's': return Field{Kind::CountedString, TRY(read_integer_size(kWordSize))};
      case 'z': return Field{Kind::TerminatedString};
      case 'c':
        if (!kDigits.contains(*next_)) return raise_error(thread_, "missing size for format option 'c'");
        return Field{Kind::FixedString, read_number()};
      case 'x': return Field{Kind::Padding, 1};
      case 'X': return Field{Kind::Alignment};
      case '<':
      case '>':
      case '=': is_little_endian_ = option == '=' ? kNativeIsLittle : option == '<'; return Field();
      case '!': max_alignment_ = TRY(read_integer_size(kWordSize)); return Field();
      case ' ': return Field();
      default: return raise_error(thread_, fmt::format("invalid format option '{}'", option));
    }
  }

  // Leaves the digits that would make it too large, which then are an invalid option.
  size_t read_number() {
    size_t number = 0;
    while (kDigits.contains(*next_) && number <= (String::kMaxLength - 9) / 10) number = number * 10 + (*next_++ - '0');
    return number;
  }

  WEFT_INLINE Result<size_t> read_integer_size(size_t fallback) {
    size_t size = kDigits.contains(*next_) ? read_number() : fallback;
    if (size >= 1 && size <= kMaxIntegerSize) return size;
    return raise_error(thread_, fmt::format("integral size ({}) out of limits [1,{}]", size, kMaxIntegerSize));
  }

  static constexpr bool kNativeIsLittle = std::endian::native == std::endian::little;

  Thread& thread_;
  const char* next_;
  bool is_little_endian_ = kNativeIsLittle;
  size_t max_alignment_ = 1;
};

// The low `size` bytes of a word, widened again.
uint64_t extend(uint64_t bits, size_t size, bool is_signed) {
  if (size >= kWordSize) return bits;
  size_t unused = 8 * (kWordSize - size);
  return is_signed ? static_cast<int64_t>(bits << unused) >> unused : bits << unused >> unused;
}

// What fills the bytes beyond a word.
char extension_byte(uint64_t bits, bool is_signed) {
  return is_signed && static_cast<int64_t>(bits) < 0 ? '\xff' : '\0';
}

void write_bits(TextBuffer& out, const Layout& layout, uint64_t bits, size_t size, bool is_signed = false) {
  char* bytes = out.reserve(size);
  if (!bytes) return;
  for (size_t n = 0; n < size; n++)
    bytes[layout.place_of(n, size)] =
        n < kWordSize ? static_cast<char>(bits >> 8 * n) : extension_byte(bits, is_signed);
  out.advance(size);
}

Result<uint64_t> read_bits(Thread& thread, const Layout& layout, const char* bytes, size_t size,
                           bool is_signed = false) {
  uint64_t bits = 0;
  for (size_t n = 0; n < std::min(size, kWordSize); n++)
    bits |= uint64_t{static_cast<uint8_t>(bytes[layout.place_of(n, size)])} << 8 * n;
  for (size_t n = kWordSize; n < size; n++)
    if (bytes[layout.place_of(n, size)] != extension_byte(bits, is_signed))
      return raise_error(thread, fmt::format("{}-byte integer does not fit into Lua Integer", size));
  return extend(bits, size, is_signed);
}

Result<void> pack_value(Thread& thread, Arguments arguments, size_t index, const Layout& layout, Field field,
                        TextBuffer& out) {
  if (field.kind == Kind::Signed || field.kind == Kind::Unsigned) {
    bool is_signed = field.kind == Kind::Signed;
    auto bits = static_cast<uint64_t>(TRY(check_integer(thread, arguments, index)));
    if (extend(bits, field.size, is_signed) != bits)
      return raise_argument_error(thread, index, is_signed ? "integer overflow" : "unsigned overflow");
    write_bits(out, layout, bits, field.size, is_signed);
    return {};
  }
  if (field.kind == Kind::Float) {
    double number = TRY(check_float(thread, arguments, index));
    bool is_single = field.size == sizeof(float);
    write_bits(out, layout,
               is_single ? std::bit_cast<uint32_t>(static_cast<float>(number)) : std::bit_cast<uint64_t>(number),
               field.size);
    return {};
  }

  std::string_view text = TRY(check_text(thread, arguments, index));
  size_t zeroes = 0;
  if (field.kind == Kind::FixedString) {
    if (text.size() > field.size) return raise_argument_error(thread, index, "string longer than given size");
    zeroes = field.size - text.size();
  } else if (field.kind == Kind::CountedString) {
    if (extend(text.size(), field.size, false) != text.size())
      return raise_argument_error(thread, index, "string length does not fit in given size");
    write_bits(out, layout, text.size(), field.size);
  } else {
    if (text.find('\0') != std::string_view::npos) return raise_argument_error(thread, index, "string contains zeros");
    zeroes = 1;
  }
  out.append(text);
  out.fill(zeroes, '\0');
  return {};
}

Returned string_pack(Thread& thread, Arguments arguments) {
  Layout layout(thread, TRY(check_text(thread, arguments, 0)));
  TextBuffer out;
  for (size_t index = 1; !layout.done() && !out.has_failed();) {
    Field field = TRY(layout.field_at(out.size()));
    out.fill(field.padding + (field.kind == Kind::Padding ? 1 : 0), '\0');
    if (field.has_value()) TRY(pack_value(thread, arguments, index++, layout, field, out));
  }
  return out.finish(thread);
}

Returned string_packsize(Thread& thread, Arguments arguments) {
  Layout layout(thread, TRY(check_text(thread, arguments, 0)));
  size_t total = 0;
  while (!layout.done()) {
    Field field = TRY(layout.field_at(total));
    if (field.kind == Kind::CountedString || field.kind == Kind::TerminatedString)
      return raise_argument_error(thread, 0, "variable-length format");
    total += field.padding + field.size;
    if (total > String::kMaxLength) return raise_argument_error(thread, 0, "format result too large");
  }
  return Value::integer(static_cast<int64_t>(total));
}

Result<std::string_view> take(Thread& thread, std::string_view& rest, size_t count) {
  if (count > rest.size()) return raise_argument_error(thread, 1, "data string too short");
  std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

// `bytes` is the field's part of fixed size; a string of another size follows in `rest`.
Result<Value> unpack_value(Thread& thread, const Layout& layout, Field field, std::string_view bytes,
                           std::string_view& rest) {
  if (field.kind == Kind::FixedString) return make_string(thread, bytes);
  if (field.kind == Kind::TerminatedString) {
    size_t length = rest.find('\0');
    if (length == std::string_view::npos) return raise_argument_error(thread, 1, "unfinished string for format 'z'");
    return make_string(thread, TRY(take(thread, rest, length + 1)).substr(0, length));
  }
  uint64_t bits = TRY(read_bits(thread, layout, bytes.data(), field.size, field.kind == Kind::Signed));
  if (field.kind == Kind::CountedString) return make_string(thread, TRY(take(thread, rest, bits)));
  if (field.kind != Kind::Float) return Value(Tag::Integer, bits);
  return field.size == sizeof(float) ? Value::floating(std::bit_cast<float>(static_cast<uint32_t>(bits)))
                                     : Value(Tag::Float, bits);
}

Returned string_unpack(Thread& thread, Arguments arguments) {
  Layout layout(thread, TRY(check_text(thread, arguments, 0)));
  std::string_view data = TRY(check_text(thread, arguments, 1));
  size_t start = start_offset(TRY(optional_integer(thread, arguments, 2, 1)), data.size());
  if (start > data.size()) return raise_argument_error(thread, 2, "initial position out of string");

  std::string_view rest = data.substr(start);
  Value* first_result = thread.stack_end();
  while (!layout.done()) {
    Field field = TRY(layout.field_at(data.size() - rest.size()));
    std::string_view bytes = TRY(take(thread, rest, field.padding + field.size)).substr(field.padding);
    if (!field.has_value()) continue;
    TRY(reserve_stack(thread, pushed_since(thread, first_result).size() + 2, "too many results"));
    thread.push(TRY(unpack_value(thread, layout, field, bytes, rest)));
  }
  thread.push(Value::integer(rest.data() - data.data() + 1));
  return arguments.results_in(pushed_since(thread, first_result));
}

constexpr Builtin kFunctions[] = {
    {"string.pack", string_pack},
    {"string.packsize", string_packsize},
    {"string.unpack", string_unpack},
};

}  // namespace

void add_string_packing(Thread& thread, Object& string) { register_builtins(thread, string, kFunctions); }

}  // namespace weft::lua
