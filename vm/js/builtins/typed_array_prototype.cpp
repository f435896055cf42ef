// The methods of typed arrays that move, copy and look for elements. Converting an argument can shrink or detach the
// buffer, so each reads the length again before it touches memory.
#include <algorithm>
#include <cstring>

#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/typed_array.h"

namespace weft::js {
namespace {

Result<Value> get_buffer(Thread& thread, Arguments arguments) {
  return TRY(to_typed_array(thread, arguments.receiver()))->buffer;
}

Result<Value> get_length(Thread& thread, Arguments arguments) {
  return index_value(TRY(to_typed_array(thread, arguments.receiver()))->length);
}

Result<Value> get_byte_length(Thread& thread, Arguments arguments) {
  return index_value(TRY(to_typed_array(thread, arguments.receiver()))->byte_length());
}

Result<Value> get_byte_offset(Thread& thread, Arguments arguments) {
  TypedArray* array = TRY(to_typed_array(thread, arguments.receiver()));
  return index_value(array->is_out_of_bounds ? 0 : array->byte_offset);
}

Result<Value> get_tag(Thread& thread, Arguments arguments) {
  TypedArray* array = TypedArray::from(arguments.receiver());
  return array ? ascii_value(thread, array->object_class().name) : Value::undefined();
}

struct Range {
  // How many elements of the range are still within the array.
  uint64_t count_within(uint64_t length) const { return std::min(end, length) - std::min(begin, length); }

  uint64_t begin, end;
};

Result<Range> to_range(Thread& thread, Value begin, Value end, uint64_t length) {
  uint64_t first = TRY(to_relative_index(thread, begin, length, 0));
  return Range{first, std::max(first, TRY(to_relative_index(thread, end, length, length)))};
}

Result<Value> at(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  std::optional<uint64_t> index = TRY(to_signed_index(thread, arguments[0], array.length));
  return index ? array.get_element(thread, *index) : Value::undefined();
}

Result<Value> copy_within(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  uint64_t length = array.length;
  uint64_t to = TRY(to_relative_index(thread, arguments[0], length, 0));
  Range from = TRY(to_range(thread, arguments[1], arguments[2], length));
  if (from.begin == from.end || to == length) return &array;
  TRY(array.require_in_bounds(thread));
  uint64_t count = std::min(from.count_within(array.length), Range{to, length}.count_within(array.length));
  if (count > 0) std::memmove(array.place_of(to), array.place_of(from.begin), count * element_size(array.element_kind));
  return &array;
}

Result<Value> fill(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  uint64_t length = array.length;
  Value value = TRY(to_element(thread, array.element_kind, arguments[0]));
  Range range = TRY(to_range(thread, arguments[1], arguments[2], length));
  TRY(array.require_in_bounds(thread));
  size_t size = element_size(array.element_kind), total = range.count_within(array.length) * size;
  if (total == 0) return &array;
  uint8_t* first = array.place_of(range.begin);
  store_element(array.element_kind, first, value);
  for (size_t done = size; done < total; done *= 2) std::memcpy(first + done, first, std::min(done, total - done));
  return &array;
}

Result<Value> includes(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  uint64_t length = array.length;
  if (length == 0) return Value::boolean(false);
  for (uint64_t index = TRY(to_relative_index(thread, arguments[1], length, 0)); index < length; ++index) {
    if (same_value_zero(thread, array.get_element(thread, index), arguments[0])) return Value::boolean(true);
  }
  return Value::boolean(false);
}

bool holds_at(Thread& thread, TypedArray& array, uint64_t index, Value wanted) {
  return index < array.length && is_strictly_equal(thread, array.get_element(thread, index), wanted);
}

Result<Value> index_of(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  uint64_t length = array.length;
  if (length == 0) return Value::integer(-1);
  uint64_t index = TRY(to_relative_index(thread, arguments[1], length, 0));
  length = std::min(length, array.length);
  if (array.element_kind == ElementKind::Uint8 && arguments[0].is_integer() && arguments[0].payload() <= UINT8_MAX) {
    std::string_view bytes(reinterpret_cast<const char*>(array.data), length);
    index = bytes.find(static_cast<char>(arguments[0].payload()), index);
  }
  for (; index < length; ++index) {
    if (holds_at(thread, array, index, arguments[0])) return index_value(index);
  }
  return Value::integer(-1);
}

Result<Value> last_index_of(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  double length = array.length;
  if (length == 0) return Value::integer(-1);
  double from = arguments.size() > 1 ? TRY(to_integer_or_infinity(thread, arguments[1])) : -1;
  for (int64_t index = std::clamp(from < 0 ? from + length : from, -1.0, length - 1); index >= 0; --index) {
    if (holds_at(thread, array, index, arguments[0])) return Value::integer(index);
  }
  return Value::integer(-1);
}

template <bool is_for_locale>
Result<Value> join(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  uint64_t length = array.length;
  StringView separator = std::string_view(",");
  if (!is_for_locale && !arguments[0].is_undefined()) separator = TRY(to_string_view(thread, arguments[0]));
  StringBuilder result(thread);
  for (uint64_t index = 0; index < length && !result.is_too_long(); ++index) {
    TRY(poll(thread));
    if (index > 0) result.append(separator);
    Value element = array.get_element(thread, index);
    if (element.is_undefined()) continue;
    if (is_for_locale)
      element = TRY(invoke(thread, element, names(thread).to_locale_string, {arguments[0], arguments[1]}));
    result.append(TRY(to_string(thread, element)));
  }
  return TRY(result.finish());
}

Value reverse_elements(TypedArray& array) {
  for (uint64_t index = 0; index < array.length / 2; ++index) {
    std::swap_ranges(array.place_of(index), array.place_of(index + 1), array.place_of(array.length - 1 - index));
  }
  return &array;
}

Result<Value> reverse(Thread& thread, Arguments arguments) {
  return reverse_elements(*TRY(validate_typed_array(thread, arguments.receiver())));
}

Result<Value> to_reversed(Thread& thread, Arguments arguments) {
  return reverse_elements(*TRY(clone_typed_array(thread, *TRY(validate_typed_array(thread, arguments.receiver())))));
}

Result<Value> set_from(Thread& thread, Arguments arguments) {
  TypedArray& target = *TRY(to_typed_array(thread, arguments.receiver()));
  double offset = TRY(to_integer_or_infinity(thread, arguments[1]));
  if (offset < 0) return throw_range_error(thread, "The offset must not be negative");
  TRY(target.require_in_bounds(thread));
  double room = target.length - offset;
  Value source = TRY(to_object(thread, arguments[0]));
  TypedArray* typed = TypedArray::from(source);
  if (typed) TRY(typed->require_in_bounds(thread));
  uint64_t length = typed ? typed->length : TRY(length_of_array_like(thread, source));
  if (length > room) return throw_range_error(thread, "The source does not fit at that offset");
  TRY(typed ? copy_elements(thread, target, offset, *typed) : copy_array_like(thread, target, offset, source, length));
  return Value::undefined();
}

Result<Value> slice(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  Range range = TRY(to_range(thread, arguments[0], arguments[1], array.length));
  TypedArray& copy = *TRY(create_by_species(thread, array, {index_value(range.end - range.begin)}));
  if (range.begin == range.end) return &copy;
  TRY(array.require_in_bounds(thread));
  uint64_t count = std::min(range.count_within(array.length), copy.length);
  if (copy.element_kind != array.element_kind) {
    for (uint64_t index = 0; index < count; ++index)
      TRY(copy.set_element(thread, index, array.get_element(thread, range.begin + index)));
    return &copy;
  }
  // Byte by byte, in order, since a species can make the two overlap.
  uint8_t *from = array.place_of(range.begin), *to = copy.data;
  for (size_t index = 0, total = count * element_size(array.element_kind); index < total; ++index)
    to[index] = from[index];
  return &copy;
}

template <bool in_place>
Result<Value> sort(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_undefined()) TRY(require_callable(thread, arguments[0]));
  TypedArray* array = TRY(validate_typed_array(thread, arguments.receiver()));
  return sort_typed_array(thread, in_place ? *array : *TRY(clone_typed_array(thread, *array)), arguments[0]);
}

Result<Value> subarray(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(to_typed_array(thread, arguments.receiver()));
  Range range = TRY(to_range(thread, arguments[0], arguments[1], array.length));
  Value offset = index_value(array.byte_offset + range.begin * element_size(array.element_kind));
  if (!array.fixed_length && arguments[1].is_undefined())
    return TRY(create_by_species(thread, array, {array.buffer, offset}));
  return TRY(create_by_species(thread, array, {array.buffer, offset, index_value(range.end - range.begin)}));
}

Result<Value> with(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(validate_typed_array(thread, arguments.receiver()));
  uint64_t length = array.length;
  double changed = TRY(to_integer_or_infinity(thread, arguments[0]));
  if (changed < 0) changed += length;
  Value value = TRY(to_element(thread, array.element_kind, arguments[1]));
  if (changed < 0 || changed >= array.length) return throw_range_error(thread, "Invalid typed array index");
  TypedArray* copy = TRY(TypedArray::create(thread, array.element_kind, nullptr, length));
  for (uint64_t index = 0; index < length; ++index) {
    TRY(copy->set_element(thread, index, index == changed ? value : array.get_element(thread, index)));
  }
  return copy;
}

constexpr Native kMethods[] = {
    {"get TypedArray.prototype.buffer", get_buffer},
    {"get TypedArray.prototype.byteLength", get_byte_length},
    {"get TypedArray.prototype.byteOffset", get_byte_offset},
    {"get TypedArray.prototype.length", get_length, 0, intrinsic_id::kTypedArrayLength},
    {"get TypedArray.prototype[Symbol.toStringTag]", get_tag},
    {"TypedArray.prototype.at", at, 1},
    {"TypedArray.prototype.copyWithin", copy_within, 2},
    {"TypedArray.prototype.fill", fill, 1},
    {"TypedArray.prototype.includes", includes, 1},
    {"TypedArray.prototype.indexOf", index_of, 1},
    {"TypedArray.prototype.join", join<false>, 1},
    {"TypedArray.prototype.lastIndexOf", last_index_of, 1},
    {"TypedArray.prototype.reverse", reverse},
    {"TypedArray.prototype.set", set_from, 1},
    {"TypedArray.prototype.slice", slice, 2},
    {"TypedArray.prototype.sort", sort<true>, 1},
    {"TypedArray.prototype.subarray", subarray, 2},
    {"TypedArray.prototype.toLocaleString", join<true>},
    {"TypedArray.prototype.toReversed", to_reversed},
    {"TypedArray.prototype.toSorted", sort<false>, 1},
    {"TypedArray.prototype.with", with, 2},
};

}  // namespace

void install_typed_array_prototype(Thread& thread, Object& prototype) {
  define_natives(thread, prototype, kMethods);
  Value array_to_string = intrinsic(thread, Intrinsic::ArrayPrototype)->find_own(names(thread).to_string).value;
  define_value(thread, prototype, "toString", array_to_string);
}

}  // namespace weft::js
