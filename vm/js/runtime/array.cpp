// #sec-array-exotic-objects
#include "vm/js/runtime/array.h"

#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/proxy.h"
#include "vm/stack/protocol.h"

namespace weft::js {
namespace {

constexpr size_t kMaxPresized = size_t{1} << 24;
constexpr size_t kAlwaysKeptCapacity = 64;

Array& array_of(Value self) { return static_cast<Array&>(*as_instance(self)); }

Thrown throw_invalid_length(Thread& thread) { return throw_range_error(thread, "Invalid array length"); }

Result<OwnProperty> describe_length(Thread&, Value self, PropertyKey) {
  Array& array = array_of(self);
  return OwnProperty(
      PropertyDescriptor::of(index_value(array.length), array.length_is_read_only ? kConstant : kHidden | kPermanent));
}

Result<Value> get_length(Thread&, Value self, PropertyKey, Value) { return index_value(array_of(self).length); }

// #sec-arraysetlength
Result<bool> define_length(Thread& thread, Value self, PropertyKey key, const PropertyDescriptor& descriptor) {
  Array& array = array_of(self);
  PropertyDescriptor wanted = descriptor;
  if (!descriptor.value.is_nil()) {
    uint32_t length = TRY(to_uint32(thread, descriptor.value));
    if (length != TRY(to_number(thread, descriptor.value))) return throw_invalid_length(thread);
    wanted.value = index_value(length);
  }
  if (!is_compatible_descriptor(thread, false, wanted, TRY(describe_length(thread, self, key)))) return false;
  uint32_t length = wanted.value.is_nil() ? array.length : static_cast<uint32_t>(wanted.value.as_integer());
  if (length < array.length)
    array.truncate(thread, length);
  else
    array.length = length;
  if (wanted.writable == false) {
    array.make_sparse(thread);
    array.length_is_read_only = true;
  }
  return array.length == length;
}

Result<KeyList> array_own_keys(Thread& thread, Value self) {
  KeyList stored = TRY(ordinary_own_keys(thread, self));
  KeyList keys;
  size_t next = 0;
  for (; next < stored.size() && stored[next].is_array_index(); next++) keys.append(thread, stored[next]);
  keys.append(thread, names(thread).length);
  for (; next < stored.size(); next++) keys.append(thread, stored[next]);
  return keys;
}

constexpr InternalMethods kMethods{
    .is_exotic_key = [](Thread& thread, PropertyKey key) { return key == names(thread).length; },
    .get_own_property = describe_length,
    .define_own_property = define_length,
    .get = get_length,
    .own_keys = array_own_keys};

WEFT_INLINE Array* allocate_array(Thread& thread, Shape* shape, SlotArray* elements) {
  if (elements == nullptr) give_up_for_lack_of_memory();
  Array* array = Array::initialize(heap_of(thread).allocate_unfilled(sizeof(Array)), shape);
  array->elements = elements;
  return array;
}

Array* allocate_array(Thread& thread, Shape* shape, size_t capacity) {
  return allocate_array(thread, shape, capacity > 0 ? SlotArray::create(heap_of(thread), capacity) : Annex::empty());
}

size_t presized(uint64_t length) { return length <= kMaxPresized ? length : 0; }

}  // namespace

constinit const ObjectClass Array::kClass{"Array", &kMethods};

Array* Array::create(Thread& thread, size_t capacity) {
  return allocate_array(thread, Realm::of(thread).array_shape, presized(capacity));
}

Array* Array::create(Thread& thread, std::span<const Value> values) {
  SlotArray* elements = values.empty() ? Annex::empty() : SlotArray::create(heap_of(thread), values);
  Array* array = allocate_array(thread, Realm::of(thread).array_shape, elements);
  array->length = static_cast<uint32_t>(values.size());
  return array;
}

Array* Array::create_bare(Thread& thread, size_t capacity) {
  return allocate_array(thread, empty_shape(thread, kClass, nullptr), capacity);
}

Array* Array::copy_of(Thread& thread, std::span<const Slot> slots) {
  void* memory = slots.empty() ? nullptr : heap_of(thread).allocate_unfilled(SlotArray::bytes_for(slots.size()));
  SlotArray* elements = memory ? SlotArray::initialize_header(memory, static_cast<uint32_t>(slots.size())) : nullptr;
  Array* array = allocate_array(thread, Realm::of(thread).array_shape, slots.empty() ? Annex::empty() : elements);
  std::ranges::copy(slots, array->elements->slots());
  array->length = static_cast<uint32_t>(slots.size());
  return array;
}

Array* Array::with_length_in(Thread& thread, Realm& realm, uint32_t length) {
  Array* array = allocate_array(thread, realm.array_shape, presized(length));
  array->length = length;
  return array;
}

Result<Array*> Array::with_length(Thread& thread, uint64_t length, Object* prototype) {
  if (length > kMaxArrayLength) return throw_invalid_length(thread);
  Shape* shape = prototype ? empty_shape(thread, kClass, prototype) : Realm::of(thread).array_shape;
  Array* array = allocate_array(thread, shape, shape->has(Shape::kSparse) ? 0 : presized(length));
  array->length = static_cast<uint32_t>(length);
  return array;
}

void Array::append(Thread& thread, Value value) {
  if (value.is_nil())
    length++;
  else if (length < elements->capacity)
    elements->set(heap_of(thread), length++, value);
  else
    add_own(thread, PropertyKey::from_index(length), value);
}

bool Array::is_dense(Thread& thread) const {
  return length <= elements->capacity && !shape->has(Shape::kSparse) && !Agent::of(thread).prototypes_have_indices;
}

std::optional<int64_t> Array::search(Value wanted, uint64_t from) const {
  // A number may be stored in either of its forms, and zero with either sign.
  std::array<Value, 3> forms{wanted, wanted, wanted};
  if (wanted.is_number()) {
    double number = wanted.to_float() + 0.0;
    forms = {number_value(number), Value::floating(number), Value::floating(number == 0 ? -0.0 : number)};
  }
  if (wanted.is_bigint() || (wanted.is_string() && !wanted.as_string()->is_interned())) return std::nullopt;
  std::array<uint64_t, 3> words{};
  for (size_t i = 0; i < forms.size(); i++)
    if (!packing::try_pack(forms[i], words[i])) return std::nullopt;
  std::span<Slot> rest = slots().subspan(std::min<uint64_t>(from, length));
  auto found = wanted.is_number() ? std::ranges::find_if(rest,
                                                         [&](Slot slot) {
                                                           return slot.word == words[0] || slot.word == words[1] ||
                                                                  slot.word == words[2];
                                                         })
                                  : std::ranges::find(rest, words[0], &Slot::word);
  return found == rest.end() ? -1 : &*found - slots().data();
}

void Array::truncate(Thread& thread, uint32_t new_length) {
  if (hash() && length > elements->capacity && length - new_length == 1) {
    // Removing only the last element of a sparse array must not visit all the others.
    PropertyKey last = PropertyKey::from_index(new_length);
    if (find_own(last).attributes & kPermanent) return;
    remove_own(thread, last);
  } else if (hash() && length > elements->capacity) {
    auto is_cut = [&](const HashPart::Entry& entry) {
      return entry.key.get().is_integer() && entry.key.get().payload() >= new_length &&
             entry.key.get().payload() < length;
    };
    for (const HashPart::Entry& entry : hash()->entries())
      if (is_cut(entry) && (entry.attributes & kPermanent))
        new_length = static_cast<uint32_t>(entry.key.get().payload() + 1);
    for (HashPart::Entry& entry : hash()->entries())
      if (is_cut(entry)) hash()->erase(heap_of(thread), entry);
  }
  for (uint32_t index = new_length; index < std::min(length, elements->capacity); index++)
    elements->set(heap_of(thread), index, Value::nil());
  length = new_length;
  if (elements->capacity > kAlwaysKeptCapacity && length < elements->capacity / 4)
    (void)resize_dense(thread, 2 * size_t{length});
}

void Array::drop_first(Thread& thread) {
  SlotArray* shifted = elements->is_shifted() ? elements : elements->shifted_copy(heap_of(thread));
  if (shifted == nullptr) give_up_for_lack_of_memory();
  heap_of(thread).will_change(*this);
  elements = shifted->without_first(heap_of(thread));
  was_shifted = true;
  length--;
  if (elements->dropped_count() > std::max<size_t>(elements->capacity, kAlwaysKeptCapacity))
    (void)resize_dense(thread, 2 * size_t{length});
}

Result<bool> is_array(Thread& thread, Value value) {
  while (Proxy* proxy = Proxy::from(value)) {
    if (proxy->is_revoked())
      return throw_type_error(thread, "Cannot perform 'IsArray' on a proxy that has been revoked");
    value = proxy->target();
  }
  return is_foreign(value) ? Protocol::of(thread, value).check_list(thread, value) : as<Array>(value) != nullptr;
}

}  // namespace weft::js
