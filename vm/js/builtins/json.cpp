#include "vm/js/builtins/json.h"

namespace weft::js {
namespace {

// #sec-internalizejsonproperty
Result<Value> internalize(Thread& thread, Value holder, PropertyKey key, Value reviver, Value record) {
  TRY(check_stack(thread));
  Value value = TRY(get(thread, holder, key));
  bool is_unchanged = !record.is_nil() && same_value(thread, as<Array>(record)->get_integer(0), value);
  Value source = is_unchanged ? as<Array>(record)->get_integer(1) : Value::nil();
  auto revive = [&](PropertyKey member) -> Result<bool> {
    Value inner = source.is_instance() ? as_instance(source)->find_own(member).value : Value::nil();
    Value revived = TRY(internalize(thread, value, member, reviver, inner));
    return revived.is_undefined() ? delete_property(thread, value, member)
                                  : create_data_property(thread, value, member, revived);
  };
  if (TRY(is_array(thread, value))) {
    uint64_t length = TRY(length_of_array_like(thread, value));
    for (uint64_t index = 0; index < length; ++index) TRY(revive(PropertyKey::from_index(index)));
  } else if (is_object(value)) {
    for (PropertyKey member : TRY(enumerable_own_keys(thread, value))) TRY(revive(member));
  }
  Object* context = Object::create(thread);
  if (source.is_string()) context->add_own(thread, names(thread).source, source);
  return call(thread, reviver, holder, {key.to_value(thread), value, context});
}

Result<Value> parse(Thread& thread, Arguments arguments) {
  StringView text = TRY(to_string_view(thread, arguments[0]));
  if (!is_callable(arguments[1])) return parse_json(thread, text);
  Value record = TRY(parse_json_with_sources(thread, text));
  Object* root = Object::create(thread);
  root->add_own(thread, names(thread).empty, as<Array>(record)->get_integer(0));
  return internalize(thread, root, names(thread).empty, arguments[1], record);
}

Result<Value> raw_json(Thread& thread, Arguments arguments) {
  String* string = TRY(to_string(thread, arguments[0]));
  StringView text = view_of(thread, string);
  auto is_blank = [](char16_t unit) { return std::u16string_view(u" \t\n\r").find(unit) != std::u16string_view::npos; };
  if (text.empty() || is_blank(text[0]) || is_blank(text[text.size() - 1]) || is_object(TRY(parse_json(thread, text))))
    return throw_syntax_error(thread, "Invalid value for JSON.rawJSON");
  Object* raw = create<Object>(thread, nullptr, kRawJsonClass);
  define_value(thread, *raw, "rawJSON", string, kPlain);
  TRY(set_integrity_level(thread, raw, IntegrityLevel::Frozen));
  return raw;
}

Result<Value> is_raw(Thread&, Arguments arguments) { return Value::boolean(is_raw_json(arguments[0])); }

Result<Value> stringify(Thread& thread, Arguments arguments) {
  return stringify_json(thread, arguments[0], arguments[1], arguments[2]);
}

constexpr Native kFunctions[] = {{"JSON.isRawJSON", is_raw, 1},
                                 {"JSON.parse", parse, 2},
                                 {"JSON.rawJSON", raw_json, 1},
                                 {"JSON.stringify", stringify, 3}};

}  // namespace

void install_json(Thread& thread) { define_natives(thread, *define_namespace(thread, "JSON"), kFunctions); }

}  // namespace weft::js
