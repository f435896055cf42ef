// Nothing here polls, so cells may wait in plain containers.
#include "vm/node/threads/plain_data.h"

#include <cstring>
#include <unordered_map>
#include <vector>

#include "vm/js/builtins/collections.h"
#include "vm/js/builtins/date.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js::node {
namespace {

// Objects and the names of properties are numbered as they come, and are given by that number after the first time.
enum class Mark : uint8_t {
  Immediate,
  Narrow,
  Wide,
  Object,
  Array,
  Map,
  Set,
  Date,
  Buffer,
  View,
  KnownObject,
  KnownName
};

constexpr int kMaxDepth = 256;
constexpr uint32_t kMaxInlineSlots = 32;
constexpr uint64_t kMaxBufferBytes = 1 << 20;

class Writer {
 public:
  Writer(Thread& thread, std::string& bytes) : thread_(thread), realm_(Realm::of(thread)), bytes_(bytes) {}

  bool write(Value value, int depth) {
    if (value.is_string()) return write_text(value.as_string());
    if (value.is_number() || value.is_boolean() || value.is_nullish())
      return put(Mark::Immediate, value.tag(), value.payload());
    if (!value.is_instance() || depth > kMaxDepth) return false;
    auto [known, is_new] = objects_.try_emplace(as_instance(value), objects_.size());
    if (!is_new) return put(Mark::KnownObject, known->second);
    if (Array* array = as<Array>(value)) return write_array(*array, depth + 1);
    if (Object* object = as<Object>(value)) return write_object(*object, depth + 1);
    if (Map* map = as<Map>(value)) return write_collection(*map, depth + 1);
    if (Set* set = as<Set>(value)) return write_collection(*set, depth + 1);
    if (Date* date = as<Date>(value)) return put(Mark::Date, date->time);
    if (ArrayBuffer* buffer = as<ArrayBuffer>(value)) return write_buffer(*buffer);
    TypedArray* view = TypedArray::from(value);
    return view && put(Mark::View, view->element_kind, view->byte_offset, view->length) && write(view->buffer, depth);
  }

 private:
  bool put(auto... parts) {
    (bytes_.append(reinterpret_cast<const char*>(&parts), sizeof parts), ...);
    return true;
  }

  bool write_text(String* string) {
    StringView text = view_of(thread_, string);
    if (text.has_raw_bytes()) return false;
    put(text.is_wide() ? Mark::Wide : Mark::Narrow, static_cast<uint32_t>(text.size()));
    if (text.is_wide()) bytes_.resize(bytes_.size() + bytes_.size() % sizeof(char16_t));
    bytes_.append(text.narrow().data(), text.size() << text.is_wide());
    return true;
  }

  bool write_array(Array& array, int depth) {
    if (array.shape != realm_.array_shape || array.hash() || array.elements->capacity < array.length) return false;
    put(Mark::Array, array.length);
    return std::ranges::all_of(array.slots(), [&](Slot slot) { return write(slot.get(), depth); });
  }

  template <class Kind>
  bool write_collection(Kind& collection, int depth) {
    put(Kind::kHasValues ? Mark::Map : Mark::Set, collection.table.size());
    for (OrderedTable::Cursor cursor; OrderedTable::Entry* entry = cursor.next(collection.table);)
      if (!write(entry->key.get(), depth) || (Kind::kHasValues && !write(entry->value.get(), depth))) return false;
    return true;
  }

  bool write_buffer(const ArrayBuffer& buffer) {
    if (buffer.is_detached() || buffer.is_resizable || buffer.byte_length > kMaxBufferBytes) return false;
    put(Mark::Buffer, static_cast<uint32_t>(buffer.byte_length));
    bytes_.append(reinterpret_cast<const char*>(buffer.data), buffer.byte_length);
    return true;
  }

  // The host's classes, such as Blob and FileHandle, have a tag or private fields.
  bool may_be_of_host(Object& object) {
    Object* base = realm_[Intrinsic::ObjectPrototype];
    if (!object.prototype() || object.prototype() == base) return false;
    if (object.hash()) return true;
    for (uint32_t index = 0; index < object.shape->slot_count; index++)
      if (PropertyKey::from_name(object.shape->name_at(index)).is_private()) return true;
    for (Object* link = object.prototype(); link && link != base; link = link->prototype())
      if (!as<Object>(link) || !link->find_own(names(thread_).symbol_to_string_tag).value.is_nil()) return true;
    return false;
  }

  bool write_object(Object& object, int depth) {
    if (may_be_of_host(object)) return false;
    KeyList keys;
    object.append_own_keys(thread_, keys);
    put(Mark::Object, static_cast<uint32_t>(keys.size()));
    for (PropertyKey key : keys) {
      StoredProperty property = object.find_own(key);
      if (key.is_symbol() || (property.attributes & (kHidden | kAccessor)) != 0) return false;
      if (!write_key(key) || !write(property.value, depth)) return false;
    }
    return true;
  }

  bool write_key(PropertyKey key) {
    if (key.is_index()) return write(key.raw(), 0);
    auto [known, is_new] = names_.try_emplace(key.name(), names_.size());
    return is_new ? write_text(key.name()) : put(Mark::KnownName, known->second);
  }

  Thread& thread_;
  Realm& realm_;
  std::string& bytes_;
  std::unordered_map<const void*, uint32_t> objects_, names_;
};

class Reader {
 public:
  Reader(Thread& thread, std::string_view bytes) : thread_(thread), begin_(bytes.data()), at_(begin_) {}

  Result<Value> read() { return read_after(take<Mark>()); }

 private:
  template <class Part>
  Part take() {
    Part part;
    std::memcpy(&part, std::exchange(at_, at_ + sizeof part), sizeof part);
    return part;
  }

  Result<Value> read_after(Mark mark) {
    if (mark == Mark::Immediate) {
      Tag tag = take<Tag>();
      return Value(tag, take<uint64_t>());
    }
    if (mark == Mark::Date) return read_date();
    if (mark == Mark::View) return read_view();
    auto number = take<uint32_t>();
    switch (mark) {
      case Mark::Narrow: return make_string(thread_, std::string_view(std::exchange(at_, at_ + number), number));
      case Mark::Wide: {
        at_ += (at_ - begin_) % sizeof(char16_t);
        const auto* units = reinterpret_cast<const char16_t*>(std::exchange(at_, at_ + number * sizeof(char16_t)));
        return make_string(thread_, std::u16string_view(units, number));
      }
      case Mark::Array: return read_array(number);
      case Mark::Object: return read_object(number);
      case Mark::Map: return read_collection<Map>(number);
      case Mark::Set: return read_collection<Set>(number);
      case Mark::Buffer: return read_buffer(number);
      default: return objects_[number];
    }
  }

  Result<Value> read_array(uint32_t length) {
    Array* array = Array::create(thread_, length);
    objects_.push_back(array);
    while (array->length < length) array->append(thread_, TRY(read()));
    return array;
  }

  template <class Kind>
  Result<Value> read_collection(uint32_t count) {
    Kind* collection = create<Kind>(thread_, intrinsic(thread_, Kind::kPrototype));
    objects_.push_back(collection);
    for (; count > 0; count--) {
      Value key = TRY(read());
      Value value = Kind::kHasValues ? TRY(read()) : Value::undefined();
      TRY(collection->put(thread_, key, value));
    }
    return collection;
  }

  Value read_date() {
    Date* date = create<Date>(thread_, intrinsic(thread_, Intrinsic::DatePrototype));
    date->time = take<double>();
    return objects_.emplace_back(date);
  }

  Result<Value> read_buffer(uint32_t size) {
    ArrayBuffer* buffer = TRY(ArrayBuffer::create(thread_, intrinsic(thread_, Intrinsic::ArrayBufferPrototype), size));
    std::memcpy(buffer->data, std::exchange(at_, at_ + size), size);
    return objects_.emplace_back(buffer);
  }

  // It was numbered before its buffer.
  Result<Value> read_view() {
    auto kind = take<ElementKind>();
    auto offset = take<uint64_t>(), length = take<uint64_t>();
    size_t number = objects_.size();
    objects_.emplace_back();
    ArrayBuffer& buffer = *ArrayBuffer::from(TRY(read()));
    return objects_[number] = TypedArray::create(thread_, kind, nullptr, buffer, offset, length);
  }

  Result<Value> read_object(uint32_t count) {
    Object* prototype = intrinsic(thread_, Intrinsic::ObjectPrototype);
    Object* object = objects_.emplace_back(Object::create(thread_, prototype, std::min(count, kMaxInlineSlots)));
    for (; count > 0; count--) {
      PropertyKey key = TRY(read_key());
      object->add_own(thread_, key, TRY(read()));
    }
    return object;
  }

  Result<PropertyKey> read_key() {
    auto mark = take<Mark>();
    if (mark == Mark::KnownName) return names_[take<uint32_t>()];
    Value key = TRY(read_after(mark));
    return key.is_string() ? names_.emplace_back(PropertyKey::from_string(thread_, key.as_string()))
                           : PropertyKey::from_raw(key);
  }

  Thread& thread_;
  const char* begin_;
  const char* at_;
  std::vector<Object*> objects_;
  std::vector<PropertyKey> names_;
};

}  // namespace

bool write_plain_data(Thread& thread, Value value, std::string& bytes) { return Writer(thread, bytes).write(value, 0); }

Result<Value> read_plain_data(Thread& thread, std::string_view bytes) {
  TRY(require_memory(thread, bytes.size()));
  return Reader(thread, bytes).read();
}

}  // namespace weft::js::node
