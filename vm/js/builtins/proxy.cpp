// #sec-proxy-objects
#include "vm/js/runtime/proxy.h"

#include "vm/js/builtins/builtins.h"

namespace weft::js {
namespace {

Result<Value> construct_proxy(Thread& thread, Arguments arguments) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  return TRY(Proxy::create(thread, arguments[0], arguments[1]));
}

Result<Value> revoke(Thread& thread, Arguments arguments) {
  if (Proxy* proxy = Proxy::from(arguments.callee().state(0))) proxy->revoke(thread);
  arguments.callee().set_state(thread, 0, Value::null());
  return Value::undefined();
}

constexpr Native kRevoke("", revoke);

Result<Value> revocable(Thread& thread, Arguments arguments) {
  Proxy* proxy = TRY(Proxy::create(thread, arguments[0], arguments[1]));
  Object* result = Object::create(thread);
  define_value(thread, *result, "proxy", proxy, kPlain);
  define_value(thread, *result, "revoke", Function::create(thread, kRevoke, {proxy}), kPlain);
  return result;
}

constexpr Native kConstructor("Proxy", construct_proxy, 2);
constexpr Native kRevocable("Proxy.revocable", revocable, 2);

}  // namespace

void install_proxy(Thread& thread) {
  Function* constructor = Function::create(thread, kConstructor, {}, FunctionKind::Constructor);
  define_native(thread, *constructor, kRevocable);
  define_value(thread, *Realm::of(thread).global, "Proxy", constructor);
}

}  // namespace weft::js
