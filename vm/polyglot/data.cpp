#include "vm/polyglot/data.h"

#include "vm/js/runtime/operations.h"
#include "vm/lua/crossing/lists.h"
#include "vm/node/bytes/encodings.h"
#include "vm/node/host.h"

namespace weft::polyglot {

const char* try_to_settle(Thread& thread, Object& table, bool as_list) {
  if (table.shape->has(Shape::kSettled) && table.shape->has(Shape::kList) != as_list)
    return as_list ? "it is already a record" : "it is already a list";
  if (as_list && !table.get_integer(0).is_nil()) return "a list has no place for the key 0";
  lua::settle(thread, table, as_list);
  return nullptr;
}

Result<Value> buffer_with(Thread& thread, std::string_view bytes) {
  Value module = TRY(js::node::Host::of(thread).loader.require(thread, "", "node:buffer", js::node::Condition::Either));
  Value constructor = TRY(js::get(thread, module, js::PropertyKey::from_utf8(thread, "Buffer")));
  js::Object* prototype =
      TRY(js::prototype_from_constructor(thread, js::as_instance(constructor), js::Intrinsic::Uint8ArrayPrototype));
  return js::node::encode(thread, bytes, js::node::Encoding::Latin1, prototype);
}

}  // namespace weft::polyglot
