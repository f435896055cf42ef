#include "vm/js/builtins/json.h"

namespace weft::js {
namespace {

// #sec-internalizejsonproperty
Result<Value> internalize(Thread& thread, Value holder, PropertyKey key, Value reviver) {
  TRY(check_stack(thread));
  Value value = TRY(get(thread, holder, key));
  auto revive = [&](PropertyKey member) -> Result<bool> {
    Value revived = TRY(internalize(thread, value, member, reviver));
    return revived.is_undefined() ? delete_property(thread, value, member)
                                  : create_data_property(thread, value, member, revived);
  };
  if (TRY(is_array(thread, value))) {
    uint64_t length = TRY(length_of_array_like(thread, value));
    for (uint64_t index = 0; index < length; ++index) TRY(revive(PropertyKey::from_index(index)));
  } else if (is_object(value)) {
    for (PropertyKey member : TRY(enumerable_own_keys(thread, value))) TRY(revive(member));
  }
  return call(thread, reviver, holder, {key.to_value(thread), value});
}

Result<Value> parse(Thread& thread, Arguments arguments) {
  Value value = TRY(parse_json(thread, TRY(to_string_view(thread, arguments[0]))));
  if (!is_callable(arguments[1])) return value;
  Object* root = Object::create(thread);
  root->add_own(thread, names(thread).empty, value);
  return internalize(thread, root, names(thread).empty, arguments[1]);
}

Result<Value> stringify(Thread& thread, Arguments arguments) {
  return stringify_json(thread, arguments[0], arguments[1], arguments[2]);
}

constexpr Native kFunctions[] = {{"JSON.parse", parse, 2}, {"JSON.stringify", stringify, 3}};

}  // namespace

void install_json(Thread& thread) { define_natives(thread, *define_namespace(thread, "JSON"), kFunctions); }

}  // namespace weft::js
