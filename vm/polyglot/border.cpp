#include "vm/polyglot/border.h"

#include "vm/bytecode/feedback.h"
#include "vm/js/runtime/stack_trace.h"
#include "vm/lua/names.h"

namespace weft::polyglot {
namespace {

constexpr size_t kTraceLength = 10;

bool is_in_javascript(Thread& thread) { return &thread.language() != thread.runtime->language(LanguageId::Lua).get(); }

// The lines of the error's `stack` that come before the first which is still true of the thread.
std::string departed_frames(Thread& thread, js::Error& error) {
  constexpr std::string_view kLineStart = "\n    at ";
  std::string stack = js::peek_stack(thread, error);
  std::string present = js::format_stack(js::capture_stack(thread, 2 * kTraceLength));
  // A syntax error's place is in no frame.
  std::string origin = error.origin.source ? js::format_stack({&error.origin, 1}) : "";
  std::string departed = stack.find(origin) == std::string::npos ? origin : "";
  for (size_t begin = stack.find(kLineStart); begin != std::string::npos; begin = stack.find(kLineStart, begin + 1)) {
    std::string line = stack.substr(begin, stack.find('\n', begin + 1) - begin);
    if (line.ends_with("(<anonymous>)")) continue;
    // Without the column, which differs between `new` and `throw`.
    if (present.find(line.substr(0, line.rfind(':') + 1)) != std::string::npos) break;
    departed += line;
  }
  return departed;
}

}  // namespace

void Border::install(Thread& thread) {
  js::Realm::first(thread).border = this;
  thread.runtime->crossing = this;
  thread.runtime->set_metatable_of(js::Realm::of(thread).global, create_metatable_for_javascript(thread));
  coroutine_iterator_prototype = create_coroutine_iterator_prototype(thread);
}

Returned Border::call(Thread& thread, Value* call_base, uint32_t count) {
  Function& callee = *call_base->as_function();
  Value* arguments = call_base + kHeaderSlots;
  uint32_t dropped = takes_receiver(callee, arguments[0]) ? 0 : 1;
  for (uint32_t i = dropped; i < count; i++) arguments[i - dropped] = to_lua(thread, arguments[i]);
  size_t resource_count = thread.resources.size();
  return return_to_javascript(thread, call_from_top(thread, callee, call_base, count - dropped), resource_count);
}

Returned Border::finish_call(Thread& thread, const Value* callee_base, Returned returned) {
  if (!is_in_javascript(thread)) return return_to_lua(thread, returned);
  size_t resource_count = thread.resources.size();
  while (resource_count > 0 && thread.resources[resource_count - 1].variable >= callee_base) resource_count--;
  return return_to_javascript(thread, returned, resource_count);
}

Returned Border::return_to_javascript(Thread& thread, Returned returned, size_t resource_count) {
  return returned.threw() ? leave_lua_with_error(thread, resource_count) : to_javascript(thread, returned.value());
}

// What Lua has left open is closed here, so that it comes before any `finally` further out.
Thrown Border::leave_lua_with_error(Thread& thread, size_t resource_count) {
  if (thread.resources.size() == resource_count) {
    thread.error = error_to_javascript(thread, thread.error);
    return {};
  }
  Value error;
  {
    Catcher catcher(thread);
    catcher.resource_count = resource_count;
    error = catcher.recover();
  }
  return thread.raise_unhandled(error_to_javascript(thread, error));
}

Returned Border::call_javascript(Thread& thread, Value* call_base, uint32_t count, CallCache& cache) {
  if (!(cache.seen & CallCache::kForeign)) {
    bool is_method = lua::name_of_callee(StackWalker(thread).frame()).kind == "method";
    cache.seen |= CallCache::kForeign | (is_method ? CallCache::kForeignMethod : 0);
  }
  return enter_javascript(thread, call_base, count, cache.seen & CallCache::kForeignMethod);
}

Returned Border::enter_javascript(Thread& thread, Value* call_base, uint32_t count, bool is_method) {
  Function& callee = js::as<js::Function>(*call_base)->body;
  Value* arguments = call_base + kHeaderSlots;
  uint32_t added = is_method ? 0 : 1;
  for (uint32_t i = count; i-- > 0;) arguments[i + added] = TRY(to_javascript(thread, arguments[i]));
  if (!is_method) arguments[0] = Value::undefined();
  return return_to_lua(thread, call_from_top(thread, callee, call_base, count + added));
}

Returned Border::return_to_lua(Thread& thread, Returned returned) {
  if (!returned.threw()) return to_lua(thread, returned.value());
  thread.error = error_to_lua(thread, thread.error);
  return Thrown{};
}

void Border::note_error(Thread& thread, Value error) {
  if (is_in_javascript(thread) || error.is_js_object()) return;
  as_javascript_ = as_lua_ = Value::nil();
  if (error.is_string()) lua_trace_ = js::capture_stack(thread, kTraceLength);
}

Result<Value> Border::run_message_handler(Thread& thread, Value handler, Value error) {
  if (!is_in_javascript(thread)) return weft::call(thread, handler, {error});
  Result<Value> handled = scanned(thread, [&] { return weft::call(thread, handler, {error_to_lua(thread, error)}); });
  if (!handled.threw()) return error_to_javascript(thread, handled.value());
  thread.error = error_to_javascript(thread, thread.error);
  return Thrown{};
}

std::optional<std::string> Border::describe_error(Thread& thread, Value error) {
  js::Error* object = js::as<js::Error>(error);
  if (!object) return std::nullopt;
  return js::describe_error(thread, *object) + departed_frames(thread, *object);
}

Value Border::error_to_lua(Thread& thread, Value error) {
  if (error.is_identical(as_javascript_)) return as_lua_;
  as_javascript_ = error;
  return as_lua_ = to_lua(thread, error);
}

Value Border::error_to_javascript(Thread& thread, Value error) {
  if (!as_javascript_.is_nil() && error.is_identical(as_lua_)) return as_javascript_;
  as_lua_ = error;
  if (!error.is_string()) return as_javascript_ = to_javascript(thread, error).value();
  js::Error* object = js::Error::create(thread, js::Intrinsic::Error, error.as_string()->view());
  js::replace_stack(thread, *object, lua_trace_);
  return as_javascript_ = object;
}

void Border::visit_roots(gc::RootVisitor& visitor) {
  js::visit_root(visitor, as_javascript_);
  js::visit_root(visitor, as_lua_);
  visitor.root(coroutine_iterator_prototype);
  visitor.root(traversal_.keys);
}

}  // namespace weft::polyglot
