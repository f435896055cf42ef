// Each container gets an empty copy when it is first met, and is filled later. So cycles and sharing are kept, and no
// depth is too great.
#include "vm/polyglot/copying.h"

#include "vm/js/builtins/collections.h"
#include "vm/js/builtins/date.h"
#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/js/support/calendar.h"
#include "vm/lua/crossing/lists.h"

namespace weft::polyglot {
namespace {

enum class Kind : uint8_t { Other, List, Record, Map, Set, Date };

// A key or a value, in the form that its container has it in.
struct Item {
  Value value;
  bool is_from_lua;
};

// JavaScript's names are strings, so a key of another type, or both 1 and "1", takes a Map.
bool fits_in_object(Thread& thread, const Object& table) {
  Value key, value;
  for (Object::Cursor cursor = 0; table.next(cursor, key, value);) {
    if (key.is_string()) continue;
    if (!key.is_integer() || !table.get(thread.runtime->string(std::to_string(key.as_integer()))).is_nil())
      return false;
  }
  return true;
}

Result<Kind> kind_of(Thread& thread, Value value) {
  if (value.is_object()) {
    if (lua::check_list(thread, *value.as_object())) return Kind::List;
    return fits_in_object(thread, *value.as_object()) ? Kind::Record : Kind::Map;
  }
  if (!value.is_instance() || js::is_callable(value)) return Kind::Other;
  if (TRY(js::is_array(thread, value))) return Kind::List;
  if (js::as<js::Map>(value)) return Kind::Map;
  if (js::as<js::Set>(value)) return Kind::Set;
  if (js::as<js::Date>(value)) return Kind::Date;
  return js::as<js::Object>(value) || js::Proxy::from(value) ? Kind::Record : Kind::Other;
}

// Appends the keys and values in turn. A list's keys count from 0, and a set's values are true.
Result<void> list_entries(Thread& thread, Value source, Kind kind, js::ValueList& entries) {
  auto add = [&](Value key, Value value) { entries.append(thread, key), entries.append(thread, value); };
  if (source.is_object()) {
    Value key, value;
    for (Object::Cursor cursor = 0; source.as_object()->next(cursor, key, value);) {
      bool is_position = kind == Kind::List && key.is_integer();
      if (!is_position || key.as_integer() > 0) add(is_position ? Value::integer(key.as_integer() - 1) : key, value);
    }
  } else if (kind == Kind::Map || kind == Kind::Set) {
    const js::OrderedTable& table = static_cast<js::Collection*>(js::as_instance(source))->table;
    for (js::OrderedTable::Cursor cursor; js::OrderedTable::Entry* entry = cursor.next(table);)
      add(entry->key.get(), kind == Kind::Map ? entry->value.get() : Value::boolean(true));
  } else if (kind != Kind::Date) {
    for (js::PropertyKey key : TRY(js::enumerable_own_keys(thread, source)))
      add(kind == Kind::List && key.is_index() ? key.raw() : key.to_value(thread), TRY(js::get(thread, source, key)));
  }
  return {};
}

class Copier {
 public:
  Copier(Thread& thread, Value null) : thread_(thread), null_(null), copies_(Object::create(*thread.runtime)) {}

  Result<Value> run(Item root) {
    Value result = TRY(copy_of(root));
    js::ValueList entries;
    while (!unfilled_.empty()) {
      Value source = unfilled_[unfilled_.size() - 2];
      auto kind = static_cast<Kind>(unfilled_[unfilled_.size() - 1].as_integer());
      unfilled_.truncate(unfilled_.size() - 2);
      entries.truncate(0);
      TRY(list_entries(thread_, source, kind, entries));
      Value copy = copies_->get(source);
      for (size_t i = 0; i < entries.size(); i += 2) {
        Value key = TRY(copy_of({entries[i], source.is_object()}));
        TRY(put(copy, kind, key, TRY(copy_of({entries[i + 1], source.is_object()}))));
      }
      TRY(js::poll(thread_));
    }
    return result;
  }

 protected:
  ~Copier() = default;

  virtual Result<Value> convert(Item item) = 0;  // For an item of Kind::Other.
  virtual Result<Value> make(Value source, Kind kind) = 0;
  virtual Result<void> put(Value copy, Kind kind, Value key, Value value) = 0;

  Result<void> store(Object& table, Value key, Value value) {
    return table.set(*thread_.runtime, key, value) ? Result<void>() : js::kLanguage.exceed(thread_, Limit::Memory);
  }

  bool stands_for_null(Value value) const { return !null_.is_nil() && value.is_identical(null_); }

  Thread& thread_;
  Value null_;  // What a Lua library has for null, if anything.

 private:
  Result<Value> copy_of(Item item) {
    if ((!item.value.is_object() && !item.value.is_instance()) || stands_for_null(item.value)) return convert(item);
    if (Value known = copies_->get(item.value); !known.is_nil()) return known;
    Kind kind = TRY(kind_of(thread_, item.value));
    if (kind == Kind::Other) return convert(item);
    Value copy = TRY(make(item.value, kind));
    TRY(store(*copies_, item.value, copy));
    unfilled_.append(thread_, item.value);
    unfilled_.append(thread_, Value::integer(static_cast<int64_t>(kind)));
    return copy;
  }

  Object* copies_;          // The copies made so far, keyed by their sources.
  js::ValueList unfilled_;  // Sources, each followed by its Kind.
};

class LuaCopier final : public Copier {
 public:
  LuaCopier(Thread& thread, Value null) : Copier(thread, null) {}

 private:
  Result<Value> convert(Item item) override {
    if (item.is_from_lua) return item.value.is_identical(kSharedNull) ? null_ : item.value;
    return item.value.is_null() ? null_ : js::to_shared(thread_, item.value);
  }

  Result<Value> make(Value source, Kind kind) override {
    if (kind == Kind::Date) {
      double time = js::as<js::Date>(source)->time;
      return std::isnan(time) ? null_ : Value(thread_.runtime->string(js::format_iso_date(time)));
    }
    Object* table = Object::create(*thread_.runtime);
    if (!source.is_object() || source.as_object()->shape->has(Shape::kSettled))
      lua::settle(thread_, *table, kind == Kind::List);
    // Libraries stop at the first nil of a list, so a hole becomes a null.
    uint64_t length = kind == Kind::List && !source.is_object() ? TRY(js::length_of_array_like(thread_, source)) : 0;
    for (uint64_t position = 1; position <= length; position++) {
      TRY(store(*table, js::index_value(position), null_));
      TRY(js::poll(thread_));
    }
    return Value(table);
  }

  Result<void> put(Value copy, Kind kind, Value key, Value value) override {
    if (value.is_nil()) return {};
    if (key.is_nil() || (key.is_float() && std::isnan(key.as_float())))
      return js::throw_type_error(thread_, "A Lua table cannot have undefined or NaN for a key");
    if (kind == Kind::List && key.is_integer()) key = Value::integer(key.as_integer() + 1);
    return store(*copy.as_object(), key, value);
  }
};

class JavaScriptCopier final : public Copier {
 public:
  JavaScriptCopier(Thread& thread, Value null) : Copier(thread, null) {}

 private:
  Result<Value> convert(Item item) override {
    if (stands_for_null(item.value)) return Value::null();
    return item.is_from_lua ? js::from_shared(thread_, item.value) : item.value;
  }

  Result<Value> make(Value source, Kind kind) override {
    auto prototype = [&](js::Intrinsic id) { return js::intrinsic(thread_, id); };
    switch (kind) {
      case Kind::List:
        return TRY(js::Array::with_length(thread_, source.is_object()
                                                       ? lua::length_of_list(*source.as_object())
                                                       : TRY(js::length_of_array_like(thread_, source))));
      case Kind::Map: return js::create<js::Map>(thread_, prototype(js::Intrinsic::MapPrototype));
      case Kind::Set: return js::create<js::Set>(thread_, prototype(js::Intrinsic::SetPrototype));
      case Kind::Date: {
        auto* date = js::create<js::Date>(thread_, prototype(js::Intrinsic::DatePrototype));
        date->time = js::as<js::Date>(source)->time;
        return date;
      }
      default: return js::Object::create(thread_);
    }
  }

  Result<void> put(Value copy, Kind kind, Value key, Value value) override {
    if (kind == Kind::Map) return js::as<js::Map>(copy)->put(thread_, key, value);
    if (kind == Kind::Set) return js::as<js::Set>(copy)->put(thread_, key);
    return js::create_data_property_or_throw(thread_, copy, TRY(js::to_property_key(thread_, key)), value);
  }
};

}  // namespace

Result<Value> copy_for_lua(Thread& thread, Value value, Value null) {
  return LuaCopier(thread, null).run({value, true});
}

Result<Value> copy_for_javascript(Thread& thread, Value value, Value null) {
  return JavaScriptCopier(thread, null).run({value, false});
}

}  // namespace weft::polyglot
