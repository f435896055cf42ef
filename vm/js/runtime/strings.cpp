#include "vm/js/runtime/strings.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/slices.h"

namespace weft::js {
namespace {

constexpr size_t kShort = String::kMaxInternedLength;
constexpr size_t kUnchecked = 1 << 16;  // A text of up to this many units is not worth a look at the heap's limit.

bool has_wide_units(const String& string) {
  return is_rope(&string) ? static_cast<const Rope&>(string).has_wide_part() : string.is_wide();
}

bool fits_narrow(std::u16string_view units) {
  char16_t all = 0;
  for (char16_t unit : units) all |= unit;
  return all <= 0xff;
}

template <class Unit>
void copy_units(StringView from, Unit* to) {
  from.visit([&](auto units) { std::ranges::copy(units, to); });
}

String* made(String* string) {
  if (!string) give_up_for_lack_of_memory();
  return string;
}

String* marked_if(bool has_raw_bytes, String* string) {
  if (has_raw_bytes && has_wide_units(*string)) [[unlikely]]
    string->set(String::kRawBytes);
  return string;
}

// `fill` gets room for the units, as char* or as char16_t*.
template <class Fill>
String* build(Space& space, size_t length, bool is_wide, Fill fill) {
  if (length > kShort) {
    String* result = made(is_wide ? space.long_wide_string(length) : space.long_string(length));
    is_wide ? fill(reinterpret_cast<char16_t*>(result->data())) : fill(result->data());
    return result;
  }
  if (is_wide) {
    char16_t units[kShort];
    fill(units);
    return space.wide_string({units, length});
  }
  char bytes[kShort];
  fill(bytes);
  return space.string({bytes, length});
}

// From the right, so that the rope of a string that grew at its end needs no stack.
template <class Unit>
void copy_rope(const Rope& rope, Unit* units) {
  std::vector<const String*> pending;
  Unit* end = units + rope.length;
  for (const String* part = &rope;;) {
    const Slice* slice = Slice::from(part);
    if (is_rope(part) && !slice) {
      const auto& node = static_cast<const Rope&>(*part);
      if (node.right) pending.push_back(node.left);
      part = node.right ? node.right : node.left;
      continue;
    }
    copy_units(slice ? slice->units() : StringView(*part), end -= part->length);
    if (pending.empty()) return;
    part = pending.back();
    pending.pop_back();
  }
}

// Null if these units are better copied.
String* try_slice(Thread& thread, String* string, size_t begin, size_t length) {
  const Slice* outer = Slice::from(string);
  String* whole = outer ? outer->left : flatten(thread, string);
  if (length < whole->length / 2) return nullptr;
  size_t offset = begin + (outer ? outer->offset : 0), last_wide_unit = offset + length - 1;
  if (whole->is_wide()) {
    if (outer) last_wide_unit = std::min<size_t>(last_wide_unit, outer->last_wide_unit);
    std::u16string_view units = StringView(*whole).wide();
    constexpr size_t kBlock = 64;  // Checked a block at a time, so that the loop is vectorized.
    while (last_wide_unit > offset + kBlock && fits_narrow({&units[last_wide_unit + 1 - kBlock], kBlock}))
      last_wide_unit -= kBlock;
    while (last_wide_unit > offset && units[last_wide_unit] <= 0xff) last_wide_unit--;
    if (last_wide_unit < offset || units[last_wide_unit] <= 0xff) return nullptr;
  }
  auto* slice = static_cast<Slice*>(heap_of(thread).allocate(sizeof(Slice)));
  slice->kind = static_cast<uint8_t>(CellKind::Rope);
  slice->set_has_wide_part(whole->is_wide());
  slice->length = static_cast<uint32_t>(length);
  slice->left = slice->right = whole;
  slice->offset = static_cast<uint32_t>(offset);
  slice->last_wide_unit = static_cast<uint32_t>(last_wide_unit);
  return marked_if(whole->has(String::kRawBytes), slice);
}

Thrown throw_too_long(Thread& thread) { return throw_range_error(thread, "Invalid string length"); }

}  // namespace

int StringView::compare(StringView other) const {
  if (!is_wide_ && !other.is_wide_) return narrow().compare(other.narrow());
  for (size_t i = 0, common = std::min(size_, other.size_); i < common; i++)
    if (int difference = (*this)[i] - other[i]) return difference;
  return (size_ > other.size_) - (size_ < other.size_);
}

String* flatten_rope(Thread& thread, Rope& rope) {
  String* flat =
      build(*thread.runtime, rope.length, rope.has_wide_part(), [&](auto* units) { copy_rope(rope, units); });
  heap_of(thread).will_change(rope);
  rope.right = nullptr;
  return rope.left = marked_if(rope.has(String::kRawBytes), flat);
}

String* make_string(Thread& thread, StringView units) {
  if (!units.is_wide()) return made(thread.runtime->string(units.narrow()));
  return marked_if(units.has_raw_bytes(), build(*thread.runtime, units.size(), !fits_narrow(units.wide()),
                                                [&](auto* to) { copy_units(units, to); }));
}

String* from_code_unit(Thread& thread, char16_t unit) {
  return unit <= 0xff ? thread.runtime->character(static_cast<uint8_t>(unit)) : thread.runtime->wide_string({&unit, 1});
}

String* substring(Thread& thread, String* string, size_t begin, size_t end) {
  if (end - begin == string->length) return string;
  String* slice = end - begin >= Slice::kMinLength ? try_slice(thread, string, begin, end - begin) : nullptr;
  return slice ? slice : make_string(thread, units_of(thread, string).slice(begin, end));
}

Result<String*> concatenate(Thread& thread, String* left, String* right) {
  if (left->length == 0) return right;
  if (right->length == 0) return left;
  size_t length = size_t{left->length} + right->length;
  if (length > kMaxStringLength) return throw_too_long(thread);
  bool is_wide = has_wide_units(*left) || has_wide_units(*right);
  if (length > kUnchecked) TRY(require_memory(thread, is_wide ? 2 * length : length));
  bool has_raw_bytes = is_wide && (left->has(String::kRawBytes) || right->has(String::kRawBytes));
  if (length <= kShort) {
    return marked_if(has_raw_bytes, build(*thread.runtime, length, is_wide, [&](auto* units) {
                       copy_units(StringView(*left), units);
                       copy_units(StringView(*right), units + left->length);
                     }));
  }
  auto* rope = static_cast<Rope*>(heap_of(thread).allocate(sizeof(Rope)));
  rope->kind = static_cast<uint8_t>(CellKind::Rope);
  rope->set_has_wide_part(is_wide);
  rope->length = static_cast<uint32_t>(length);
  rope->left = left;
  rope->right = right;
  return marked_if(has_raw_bytes, rope);
}

bool equal_long_strings(Thread& thread, String* left, String* right) {
  return has_wide_units(*left) == has_wide_units(*right) &&
         flatten(thread, left)->bytes() == flatten(thread, right)->bytes();
}

bool StringBuilder::make_room(size_t length) {
  size_t checked = std::min<size_t>(length + length / 16, kMaxStringLength);
  if (length > checked || !charge_.grow_to(heap_of(thread_), is_wide_ ? 2 * checked : checked)) return false;
  checked_length_ = checked;
  return true;
}

void StringBuilder::append(StringView units) {
  size_t length = size() + units.size();
  is_too_long_ = is_too_long_ || (length > checked_length_ && !make_room(length));
  if (is_too_long_) return;
  has_raw_bytes_ |= units.has_raw_bytes();
  if (!is_wide_ && units.is_wide() && !fits_narrow(units.wide())) {
    wide_.resize(narrow_.size());
    copy_units(std::string_view(narrow_), wide_.data());
    narrow_ = {};
    is_wide_ = true;
  }
  if (!is_wide_ && !units.is_wide()) {
    narrow_.append(units.narrow());
    return;
  }
  auto extend = [&](auto& text) {
    text.resize(text.size() + units.size());
    copy_units(units, text.data() + text.size() - units.size());
  };
  is_wide_ ? extend(wide_) : extend(narrow_);
}

void StringBuilder::append_code_point(char32_t code_point) {
  if (code_point <= 0xffff) return append_unit(static_cast<char16_t>(code_point));
  append_unit(static_cast<char16_t>(0xd800 + ((code_point - 0x10000) >> 10)));
  append_unit(static_cast<char16_t>(0xdc00 + (code_point & 0x3ff)));
}

Result<String*> StringBuilder::finish() {
  if (is_too_long_ && heap_of(thread_).limit() < kMaxStringLength) return kLanguage.exceed(thread_, Limit::Memory);
  if (is_too_long_) return throw_too_long(thread_);
  if (size() > kUnchecked) TRY(require_memory(thread_, is_wide_ ? 2 * size() : size()));
  return marked_if(has_raw_bytes_,
                   made(is_wide_ ? thread_.runtime->wide_string(wide_) : thread_.runtime->string(narrow_)));
}

}  // namespace weft::js
