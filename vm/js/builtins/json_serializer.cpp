#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "vm/js/builtins/json.h"
#include "vm/js/builtins/string.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/support/number_text.h"

namespace weft::js {
namespace {

constexpr size_t kMaxGap = 10;
constexpr size_t kMaxDepth = 10'000;  // Looking for a cycle takes time in proportion to the depth.

// What a Number or a String object converts to, or what a Boolean or a BigInt object holds. Others stay as they are.
Result<Value> unbox(Thread& thread, Value value) {
  Value primitive = PrimitiveObject::unwrap(value);
  if (primitive.is_number()) return Value::floating(TRY(to_number(thread, value)));
  if (primitive.is_string()) return TRY(to_string(thread, value));
  return primitive.is_symbol() ? value : primitive;
}

// A plain object's shape, if that lists all its keys and can never change in place. Otherwise null.
Shape* shape_with_all_keys(Value value) {
  Object* object = as<Object>(value);
  if (!object || object->hash() || object->elements->capacity > 0 || object->shape->has(Shape::kWatched))
    return nullptr;
  return object->shape;
}

// One link of the path to the object that is being written. The serializer's C++ frames keep its cells alive.
struct Step {
  PropertyKey key;
  Value object;
};

// In V8's words, which leave out the middle of a long circle.
std::string describe_circle(Thread& thread, std::span<const Step> circle, PropertyKey closing) {
  auto name_key = [&](PropertyKey key) {
    return key.is_index() ? fmt::format("index {}", key.index()) : fmt::format("property '{}'", key.describe(thread));
  };
  auto name_object = [&](Value object) {
    std::string name = object.is_instance() ? constructor_name(thread, *as_instance(object)) : "";
    return fmt::format("object with constructor '{}'", name.empty() ? "Object" : name);
  };
  std::string text = "Converting circular structure to JSON\n    --> starting at " + name_object(circle[0].object);
  for (size_t index = 1; index < circle.size(); ++index) {
    if (index == 1 || index + 1 == circle.size())
      text += fmt::format("\n    |     {} -> {}", name_key(circle[index].key), name_object(circle[index].object));
    else if (index == 2)
      text += "\n    |     ...";
  }
  return text + fmt::format("\n    --- {} closes the circle", name_key(closing));
}

class JsonSerializer {
 public:
  explicit JsonSerializer(Thread& thread) : thread_(thread), out_(thread) {}

  Result<void> use_replacer(Value replacer) {
    if (is_callable(replacer)) replacer_ = replacer;
    if (is_callable(replacer) || !TRY(is_array(thread_, replacer))) return {};
    KeyList& keys = allowed_keys_.emplace();
    Object* seen = Object::create(thread_, nullptr);
    uint64_t length = TRY(length_of_array_like(thread_, replacer));
    for (uint64_t index = 0; index < length; ++index) {
      TRY(poll(thread_));
      Value item = TRY(get_index(thread_, replacer, index)), primitive = PrimitiveObject::unwrap(item);
      if (!primitive.is_string() && !primitive.is_number()) continue;
      PropertyKey key = PropertyKey::from_string(thread_, TRY(to_string(thread_, item)));
      if (!seen->find_own(key)) keys.append(thread_, key);
      seen->put_own(thread_, key, Value::null());
    }
    return {};
  }

  Result<void> use_space(Value space) {
    space = TRY(unbox(thread_, space));
    if (space.is_string()) {
      StringView text = view_of(thread_, space.as_string());
      gap_ = text.slice(0, std::min(text.size(), kMaxGap));
    } else if (space.is_number()) {
      gap_ = std::string_view("          ", TRY(to_clamped_index(thread_, space, kMaxGap, 0)));
    }
    return {};
  }

  Result<Value> document(Value value) {
    Object* holder = Object::create(thread_);
    holder->add_own(thread_, names(thread_).empty, value);
    value = TRY(prepare(holder, names(thread_).empty, value));
    if (value.is_undefined()) return value;
    TRY(write(value, names(thread_).empty));
    return TRY(out_.finish());
  }

 private:
  // The first half of #sec-serializejsonproperty. Gives undefined for what is left out.
  Result<Value> prepare(Value holder, PropertyKey key, Value value) {
    if (is_object(value) || value.is_bigint()) {
      Value to_json = TRY(get(thread_, value, names(thread_).to_json));
      if (is_callable(to_json)) value = TRY(call(thread_, to_json, value, {key.to_value(thread_)}));
    }
    if (!replacer_.is_nil()) value = TRY(call(thread_, replacer_, holder, {key.to_value(thread_), value}));
    if (!is_object(value)) return value.is_symbol() ? Value::undefined() : value;
    return is_callable(value) ? Value::undefined() : unbox(thread_, value);
  }

  Result<void> write(Value value, PropertyKey key) {
    if (is_raw_json(value)) {
      out_.append(as_instance(value)->find_own(PropertyKey::from_utf8(thread_, "rawJSON")).value.as_string());
      return {};
    }
    if (is_object(value)) return write_structure(value, key);
    if (value.is_bigint()) return throw_type_error(thread_, "Do not know how to serialize a BigInt");
    if (value.is_string()) {
      quote(view_of(thread_, value.as_string()));
    } else if (NumberBuffer buffer; value.is_number() && std::isfinite(value.to_float())) {
      out_.append(format_number(value.to_float(), buffer));
    } else {
      out_.append(value.tag() == Tag::True ? "true" : value.tag() == Tag::False ? "false" : "null");
    }
    return {};
  }

  Result<void> write_structure(Value object, PropertyKey key) {
    TRY(check_stack(thread_));
    if (open_.size() == kMaxDepth) return throw_range_error(thread_, "The structure is nested too deeply for JSON");
    auto known = std::ranges::find(open_, object.payload(), [](const Step& step) { return step.object.payload(); });
    if (known != open_.end()) return throw_type_error(thread_, describe_circle(thread_, {known, open_.end()}, key));
    bool is_list = TRY(is_array(thread_, object));
    open_.push_back({key, object});
    out_.append_unit(is_list ? '[' : '{');
    uint64_t count = TRY(is_list ? write_items(object) : write_members(object));
    open_.pop_back();
    if (count > 0) break_line();
    out_.append_unit(is_list ? ']' : '}');
    return {};
  }

  // These two give the number of entries that they wrote.
  Result<uint64_t> write_items(Value array) {
    uint64_t length = TRY(length_of_array_like(thread_, array));
    for (uint64_t index = 0; index < length; ++index) {
      TRY(separate(index));
      PropertyKey key = PropertyKey::from_index(index);
      TRY(write(TRY(prepare(array, key, TRY(get_index(thread_, array, index)))), key));
    }
    return length;
  }

  Result<uint64_t> write_members(Value object) {
    uint64_t count = 0;
    if (Shape* shape = allowed_keys_ ? nullptr : shape_with_all_keys(object)) {
      for (uint32_t index = 0; index < shape->slot_count; ++index) {
        PropertyKey key = PropertyKey::from_name(shape->name_at(index));
        Attributes attributes = shape->attributes_at(index);
        if (key.is_symbol() || (attributes & kHidden)) continue;
        bool is_in_place = as_instance(object)->shape == shape && !(attributes & kAccessor);
        Value value = is_in_place ? as_instance(object)->slot(index).get() : TRY(get(thread_, object, key));
        TRY(write_member(object, key, value, count));
      }
      return count;
    }
    for (PropertyKey key : allowed_keys_ ? *allowed_keys_ : TRY(enumerable_own_keys(thread_, object))) {
      TRY(write_member(object, key, TRY(get(thread_, object, key)), count));
    }
    return count;
  }

  Result<void> write_member(Value object, PropertyKey key, Value value, uint64_t& count) {
    value = TRY(prepare(object, key, value));
    if (value.is_undefined()) return {};
    TRY(separate(count++));
    quote(StringView(*key.to_value(thread_).as_string()));
    out_.append_unit(':');
    if (!gap_.empty()) out_.append_unit(' ');
    return write(value, key);
  }

  Result<void> separate(uint64_t written) {
    if (out_.is_too_long()) TRY(out_.finish());
    if (written > 0) out_.append_unit(',');
    break_line();
    return poll(thread_);
  }

  void break_line() {
    if (gap_.empty()) return;
    out_.append_unit('\n');
    for (size_t level = 0; level < open_.size(); ++level) out_.append(gap_);
  }

  // #sec-quotejsonstring
  void quote(StringView text) {
    out_.append_unit('"');
    size_t copied = 0;
    text.visit([&](auto units) {
      for (size_t at = 0; at < units.size(); ++at) {
        char16_t unit = units[at];
        if (unit >= ' ' && unit != '"' && unit != '\\' && !is_surrogate(unit)) continue;
        if (text.code_point_at(at) > 0xffff) {
          ++at;
          continue;
        }
        out_.append(text.slice(std::exchange(copied, at + 1), at));
        escape(unit);
      }
    });
    out_.append(text.slice(copied, text.size()));
    out_.append_unit('"');
  }

  void escape(char16_t unit) {
    constexpr std::u16string_view kNamed = u"\"\\\b\f\n\r\t", kLetters = u"\"\\bfnrt";
    size_t index = kNamed.find(unit);
    out_.append_unit('\\');
    out_.append_unit(index == kNotFound ? u'u' : kLetters[index]);
    if (index == kNotFound) append_hexadecimal(out_, unit, 4);
  }

  Thread& thread_;
  StringBuilder out_;
  Value replacer_;
  std::optional<KeyList> allowed_keys_;
  StringView gap_;
  std::vector<Step> open_;  // The path to the object that is being written.
};

}  // namespace

Result<Value> stringify_json(Thread& thread, Value value, Value replacer, Value space) {
  JsonSerializer serializer(thread);
  TRY(serializer.use_replacer(replacer));
  TRY(serializer.use_space(space));
  return serializer.document(value);
}

}  // namespace weft::js
