// What the console of Chrome's DevTools needs beyond a debugger's prompt.
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/collections.h"
#include "vm/js/builtins/regexp.h"
#include "vm/js/compiler/repl_entry.h"
#include "vm/js/inspection/inspector.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/stack_trace.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js {
namespace {

Result<Value> call_tools(Thread& thread, Arguments) {
  thread.runtime->call_tools();
  return Value::undefined();
}

constexpr Native kCallTools("", call_tools);

}  // namespace

std::string_view JsInspector::family_of(Value value) const {
  if (Proxy::from(value) != nullptr) return "proxy";
  if (as<Array>(value) != nullptr) return "array";
  if (TypedArray::from(value) != nullptr) return "typedarray";
  if (as<Map>(value) != nullptr) return "map";
  if (as<Set>(value) != nullptr) return "set";
  if (as<Error>(value) != nullptr) return "error";
  if (as<RegExp>(value) != nullptr) return "regexp";
  return as<Promise>(value) != nullptr ? "promise" : "";
}

std::string JsInspector::describe_fully(Thread& thread, Value value) const {
  std::string stack = as<Error>(value) != nullptr ? peek_stack(thread, *as_instance(value)) : "";
  return stack.empty() ? describe(thread, value) : stack;
}

std::pair<Value, Value> JsInspector::getter_and_setter(Value accessor) const {
  return {accessor.as_accessor()->getter, accessor.as_accessor()->setter};
}

// `require` is a global while the entry runs.
Result<std::optional<Inspector::Entry>> JsInspector::run_entry(Thread& thread, const std::string& text) const {
  ReplEntry entry = TRY(compile_repl_entry(thread, {.display_name = "<console>", .text = text}, true));
  Object& global = *Realm::of(thread).global;
  bool lends = text.find("require") != text.npos && !global.find_own(PropertyKey::from_utf8(thread, "require"));
  if (lends) define_value(thread, global, "require", provide(thread, nullptr, "require"));
  Result<Value> result = js::call(thread, entry.function, Value::undefined());
  if (lends) global.remove_own(thread, PropertyKey::from_utf8(thread, "require"));
  return std::optional(Entry{TRY(result), entry.awaits});
}

void JsInspector::call_tools_when_settled(Thread& thread, Value promise) const {
  Function* handler = Function::create(thread, kCallTools);
  perform_promise_then(thread, *as<Promise>(promise), handler, handler);
}

std::optional<Inspector::Settlement> JsInspector::settlement_of(Value value) const {
  const Promise& promise = *as<Promise>(value);
  if (promise.status == Promise::Status::Pending) return std::nullopt;
  return Settlement{promise.result.get(), promise.status == Promise::Status::Rejected};
}

}  // namespace weft::js
