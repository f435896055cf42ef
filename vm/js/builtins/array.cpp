// #sec-array-objects: the constructor, and the methods that neither change the array nor call back.
#include <algorithm>

#include "vm/js/builtins/array_like.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/parts.h"
#include "vm/js/runtime/pristine.h"

namespace weft::js {
namespace {

Result<Value> construct_array(Thread& thread, Arguments arguments) {
  Object* new_target = arguments.new_target() == &arguments.callee() ? nullptr : arguments.new_target();
  Object* prototype = TRY(prototype_from_constructor(thread, new_target, Intrinsic::ArrayPrototype));
  if (arguments.size() == 1 && arguments[0].is_number()) {
    uint32_t length = TRY(to_uint32(thread, arguments[0]));
    if (length != arguments[0].to_float()) return throw_range_error(thread, "Invalid array length");
    return TRY(Array::with_length(thread, length, prototype));
  }
  Array* array = Array::create(thread, arguments.from(0));
  if (prototype != array->prototype()) array->set_prototype(thread, prototype);
  return array;
}

Result<ArrayLike> create_with(Thread& thread, Value constructor, std::optional<uint64_t> length) {
  if (!is_constructor(constructor)) return ArrayLike::create(thread, length.value_or(0));
  return ArrayLike(
      thread, TRY(length ? construct(thread, constructor, {index_value(*length)}) : construct(thread, constructor)));
}

Result<Value> from(Thread& thread, Arguments arguments) {
  Value items = arguments[0], mapper = arguments[1];
  if (!mapper.is_undefined()) TRY(require_callable(thread, mapper));
  Value method = TRY(get_method(thread, items, names(thread).symbol_iterator));
  ArrayLike result;
  uint64_t count = 0;
  auto add = [&](Value value) -> Result<void> {
    if (!mapper.is_undefined()) value = TRY(call(thread, mapper, arguments[2], {value, index_value(count)}));
    return result.define(count++, value);
  };
  if (!method.is_undefined()) {
    result = TRY(create_with(thread, arguments.receiver(), std::nullopt));
    TRY(iterate(thread, TRY(get_iterator_from_method(thread, items, method)), add));
  } else {
    ArrayLike source = TRY(ArrayLike::from(thread, items));
    result = TRY(create_with(thread, arguments.receiver(), source.length));
    while (count < source.length) TRY(add(TRY(source.get(count))));
  }
  TRY(result.set_length(count));
  return result.object;
}

Result<Value> array_is_array(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(is_array(thread, arguments[0])));
}

Result<Value> of(Thread& thread, Arguments arguments) {
  ArrayLike result = TRY(create_with(thread, arguments.receiver(), arguments.size()));
  for (size_t index = 0; index < arguments.size(); index++) TRY(result.define(index, arguments[index]));
  TRY(result.set_length(arguments.size()));
  return result.object;
}

// Nothing if it is out of range.
Result<std::optional<uint64_t>> to_position(Thread& thread, Value value, uint64_t length) {
  double index = TRY(to_integer_or_infinity(thread, value));
  if (index < 0) index += static_cast<double>(length);
  return index >= 0 && index < static_cast<double>(length) ? std::optional(static_cast<uint64_t>(index)) : std::nullopt;
}

Result<Value> at(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  std::optional<uint64_t> index = TRY(to_position(thread, arguments[0], self.length));
  return index ? self.get(*index) : Value::undefined();
}

Result<bool> is_concat_spreadable(Thread& thread, Value value) {
  if (!is_object(value)) return false;
  Value answer = TRY(get(thread, value, names(thread).symbol_is_concat_spreadable));
  return answer.is_undefined() ? is_array(thread, value) : to_boolean(answer);
}

Result<void> concatenate_item(Thread& thread, ArrayLike& result, Value item) {
  if (!TRY(is_concat_spreadable(thread, item))) {
    TRY(result.check_growth(1));
    return result.define(result.length++, item);
  }
  ArrayLike source = TRY(ArrayLike::from(thread, item));
  TRY(result.check_growth(source.length));
  if (Array* array = result.dense();
      array && source.dense() && result.length + source.length > array->elements->capacity)
    (void)array->resize_dense(thread, std::max(result.length + source.length, 2 * result.length));
  TRY(result.copy_present(result.length, source, 0, source.length));
  result.length += source.length;
  return {};
}

Result<Value> concat(Thread& thread, Arguments arguments) {
  Value self = TRY(to_object(thread, arguments.receiver()));
  ArrayLike result = TRY(ArrayLike(thread, self).create_species(0));
  TRY(concatenate_item(thread, result, self));
  for (Value item : arguments.from(0)) TRY(concatenate_item(thread, result, item));
  TRY(result.set_length(result.length));
  return result.object;
}

template <IterationKind kKind>
Result<Value> create_iterator(Thread& thread, Arguments arguments) {
  return ArrayIterator::create(thread, TRY(to_object(thread, arguments.receiver())), kKind);
}

WEFT_INLINE bool is_wanted(Thread& thread, Value value, Value wanted) {
  return wanted.is_instance() ? wanted.is_identical(value) : is_strictly_equal(thread, value, wanted);
}

Result<Value> includes(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  if (self.length == 0) return Value::boolean(false);
  uint64_t index = TRY(to_relative_index(thread, arguments[1], self.length, 0));
  // A hole is undefined here.
  if (Array* array = arguments[0].is_undefined() ? nullptr : self.dense())
    if (std::optional<int64_t> found = array->search(arguments[0], index)) return Value::boolean(*found >= 0);
  for (; index < self.length; index++)
    if (same_value_zero(thread, TRY(self.get(index)), arguments[0])) return Value::boolean(true);
  return Value::boolean(false);
}

Result<Value> index_of(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  if (self.length == 0) return Value::integer(-1);
  uint64_t index = TRY(to_relative_index(thread, arguments[1], self.length, 0));
  if (Array* array = self.dense())
    if (std::optional<int64_t> found = array->search(arguments[0], index)) return Value::integer(*found);
  for (; index < self.length; index = self.after(index))
    if (is_wanted(thread, TRY(self.find(index)), arguments[0])) return index_value(index);
  return Value::integer(-1);
}

Result<Value> last_index_of(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  if (self.length == 0) return Value::integer(-1);
  auto length = static_cast<double>(self.length);
  double start = arguments.size() > 1 ? TRY(to_integer_or_infinity(thread, arguments[1])) : length;
  for (auto index = static_cast<int64_t>(std::clamp(start < 0 ? start + length : start, -1.0, length - 1)); index >= 0;
       index--)
    if (is_wanted(thread, TRY(self.find(static_cast<uint64_t>(index))), arguments[0])) return Value::integer(index);
  return Value::integer(-1);
}

// The arrays that are being joined. One that contains itself joins as an empty string there, as in every engine.
struct Joining final : RealmPart {
  static constexpr Id kId = Id::Arrays;

  std::vector<uint64_t> addresses;
};

Result<Value> join_elements(Thread& thread, const ArrayLike& self, StringView separator, const Arguments* for_locale) {
  StringBuilder text(thread);
  for (uint64_t index = 0; index < self.length && !text.is_too_long(); index++) {
    if (index > 0) text.append(separator);
    Value element = TRY(self.get(index));
    if (element.is_nullish()) continue;
    if (for_locale)
      element = TRY(invoke(thread, element, names(thread).to_locale_string, {(*for_locale)[0], (*for_locale)[1]}));
    if (element.is_integer()) {
      text.append(std::to_string(element.as_integer()).c_str());
      continue;
    }
    if (!element.is_string()) TRY(poll(thread));  // Lets the collector free the strings of earlier elements.
    text.append(TRY(to_string(thread, element)));
  }
  return TRY(text.finish());
}

template <bool kIsLocalized>
Result<Value> join(Thread& thread, Arguments arguments) {
  constexpr size_t kMaxCycleLength = 64;
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  StringView separator =
      kIsLocalized || arguments[0].is_undefined() ? std::string_view(",") : TRY(to_string_view(thread, arguments[0]));
  std::vector<uint64_t>& joining = Realm::of(thread).part<Joining>().addresses;
  if (std::ranges::count(std::span(joining).last(std::min(joining.size(), kMaxCycleLength)), self.object.payload()) > 0)
    return names(thread).empty.name();
  joining.push_back(self.object.payload());
  Result<Value> text = join_elements(thread, self, separator, kIsLocalized ? &arguments : nullptr);
  joining.pop_back();
  return text;
}

Result<Value> slice(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  uint64_t begin = TRY(to_relative_index(thread, arguments[0], self.length, 0));
  uint64_t end = std::max(begin, TRY(to_relative_index(thread, arguments[1], self.length, self.length)));
  if (Array* array = self.dense(); array && has_usual_species(thread, array))
    return Array::copy_of(thread, array->slots().subspan(begin, end - begin));
  ArrayLike result = TRY(self.create_species(end - begin));
  TRY(result.copy_present(0, self, begin, end - begin));
  TRY(result.set_length(end - begin));
  return result.object;
}

// A new array with no holes, whose elements `element_at` gives.
template <class Source>
Result<Value> tabulate(Thread& thread, uint64_t length, Source element_at) {
  ArrayLike result = TRY(ArrayLike::create(thread, length));
  for (uint64_t index = 0; index < length; index++) TRY(result.define(index, TRY(element_at(index))));
  return result.object;
}

Result<Value> to_reversed(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  return tabulate(thread, self.length, [&](uint64_t index) { return self.get(self.length - 1 - index); });
}

// The arguments of `splice` and `toSpliced`.
struct Splice {
  static Result<Splice> read(Thread& thread, const ArrayLike& self, Arguments arguments) {
    Splice splice{TRY(to_relative_index(thread, arguments[0], self.length, 0)), 0, arguments.from(2)};
    if (arguments.size() > 0) splice.removed = self.length - splice.start;
    if (arguments.size() > 1) splice.removed = std::min(splice.removed, TRY(to_length(thread, arguments[1])));
    if (splice.items.size() > splice.removed) TRY(self.check_growth(splice.items.size() - splice.removed));
    return splice;
  }

  uint64_t start, removed;
  std::span<const Value> items;
};

Result<Value> splice(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  auto [start, removed, items] = TRY(Splice::read(thread, self, arguments));
  ArrayLike result = TRY(self.create_species(removed));
  TRY(result.copy_present(0, self, start, removed));
  TRY(result.set_length(removed));

  uint64_t new_length = self.length - removed + items.size();
  if (items.size() != removed)
    TRY(self.move(start + items.size(), start + removed, self.length - start - removed, items.size() > removed));
  for (uint64_t index = self.dense() ? 0 : self.length; index > new_length; index--) TRY(self.remove(index - 1));
  for (Value item : items) TRY(self.set(start++, item));
  TRY(self.set_length(new_length));
  return result.object;
}

Result<Value> to_spliced(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  auto [start, removed, items] = TRY(Splice::read(thread, self, arguments));
  return tabulate(thread, self.length - removed + items.size(), [&](uint64_t index) -> Result<Value> {
    if (index < start) return self.get(index);
    return index - start < items.size() ? items[index - start] : self.get(index - items.size() + removed);
  });
}

Result<Value> array_to_string(Thread& thread, Arguments arguments) {
  Value self = TRY(to_object(thread, arguments.receiver()));
  Value method = TRY(get(thread, self, names(thread).join));
  return call(thread, is_callable(method) ? method : intrinsic(thread, Intrinsic::ObjectToString), self);
}

Result<Value> with(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(ArrayLike::from(thread, arguments.receiver()));
  std::optional<uint64_t> replaced = TRY(to_position(thread, arguments[0], self.length));
  if (!replaced) return throw_range_error(thread, "Invalid index : " + describe(thread, arguments[0]));
  return tabulate(thread, self.length,
                  [&](uint64_t index) { return index == replaced ? arguments[1] : self.get(index); });
}

constexpr Native kConstructor("Array", construct_array, 1, intrinsic_id::kArray);
constexpr Native kFunctions[] = {{"Array.from", from, 1},
                                 {"Array.fromAsync", array_from_async, 1},
                                 {"Array.isArray", array_is_array, 1, intrinsic_id::kArrayIsArray},
                                 {"Array.of", of}};
constexpr Native kMethods[] = {
    {"Array.prototype.at", at, 1},
    {"Array.prototype.concat", concat, 1},
    {"Array.prototype.entries", create_iterator<IterationKind::Entries>},
    {"Array.prototype.includes", includes, 1, intrinsic_id::kArrayIncludes},
    {"Array.prototype.indexOf", index_of, 1, intrinsic_id::kArrayIndexOf},
    {"Array.prototype.join", join<false>, 1},
    {"Array.prototype.keys", create_iterator<IterationKind::Keys>},
    {"Array.prototype.lastIndexOf", last_index_of, 1},
    {"Array.prototype.slice", slice, 2, intrinsic_id::kArraySlice},
    {"Array.prototype.splice", splice, 2},
    {"Array.prototype.toLocaleString", join<true>},
    {"Array.prototype.toReversed", to_reversed},
    {"Array.prototype.toSpliced", to_spliced, 2},
    {"Array.prototype.toString", array_to_string},
    {"Array.prototype.with", with, 2},
};
constexpr Native kValues("Array.prototype.values", create_iterator<IterationKind::Values>);
constexpr NativeNext kNext("%ArrayIteratorPrototype%.next", ArrayIterator::step);

Object* create_unscopables(Thread& thread) {
  Object* list = Object::create(thread, nullptr);
  for (const char* name : {"at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex",
                           "flat", "flatMap", "includes", "keys", "toReversed", "toSorted", "toSpliced", "values"})
    define_value(thread, *list, name, Value::boolean(true), kPlain);
  return list;
}

}  // namespace

void install_array(Thread& thread) {
  Realm& realm = Realm::of(thread);
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Array, kConstructor);
  define_natives(thread, *constructor, kFunctions);
  define_species(thread, *constructor);
  define_natives(thread, *prototype, kMethods);
  install_array_mutators(thread, *prototype);
  install_array_callbacks(thread, *prototype);
  install_array_sorting(thread, *prototype);
  realm[Intrinsic::ArrayValues] = define_native(thread, *prototype, kValues);
  define_alias(thread, *prototype, names(thread).symbol_iterator, "values");
  prototype->add_own(thread, names(thread).symbol_unscopables, create_unscopables(thread), kHidden | kReadOnly);

  Object& iterator_prototype =
      *define_prototype(thread, Intrinsic::ArrayIteratorPrototype, Intrinsic::IteratorPrototype);
  realm[Intrinsic::ArrayIteratorNext] = define_native(thread, iterator_prototype, kNext);
  define_to_string_tag(thread, iterator_prototype, "Array Iterator");
}

}  // namespace weft::js
