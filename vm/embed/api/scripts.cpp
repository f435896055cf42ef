// The API's ways to run script: evaluating texts, and calling functions.
#include <fmt/core.h>

#include <cstring>

#include "vm/embed/api/embedding.h"
#include "vm/lua/library/support.h"

using namespace weft;
using namespace weft::embed;

namespace {

// As an expression if it is one. The parentheses keep its frame in a traceback, which a tail call would not.
Result<Value> evaluate_lua(Thread& thread, std::string_view name, std::string_view text) {
  std::string chunk_name = fmt::format("@{}", name);
  lua::Loaded chunk = lua::load_chunk(thread, fmt::format("return ({}\n)", text), chunk_name, "t");
  if (!chunk.function) chunk = lua::load_chunk(thread, std::string(text), chunk_name, "t");
  if (!chunk.function) return lua::raise_message(thread, chunk.error);
  return call(thread, chunk.function, {});
}

Result<Value> run_to_end(Thread& thread, js::node::Host& host, js::Module& module) {
  TRY(host.wait_for(thread, *TRY(js::run_module(thread, module))));
  return js::module_namespace(thread, module);
}

Result<Value> evaluate_module(Thread& thread, js::node::Host& host, const js::SourceRef& source) {
  js::Module& module = *TRY(js::parse_module(thread, source));
  Result<Value> exports = run_to_end(thread, host, module);
  js::release_module(thread, module);
  return exports;
}

Result<void> push_arguments(Thread& thread, Embedding& self, size_t count, const weft_value* arguments) {
  if (arguments == nullptr && count > 0) return self.refuse("the arguments are NULL");
  if (!lua::can_push(thread, count)) return self.refuse(fmt::format("{} arguments are too many", count));
  for (weft_value argument : std::span(arguments, count)) thread.push(TRY(self.take(argument)));
  return {};
}

Result<Value> call_with_pushed(Thread& thread, Value function, Value* first) {
  std::span<Value> results = TRY(call_for_all(thread, function, lua::pushed_since(thread, first)));
  return results.empty() ? Value::nil() : results[0];
}

}  // namespace

weft_value weft_eval(weft_runtime* runtime, weft_language language, const char* name, const char* text) {
  return weft_eval_bytes(runtime, language, name, text, text != nullptr ? std::strlen(text) : 1);
}

weft_value weft_eval_bytes(weft_runtime* runtime, weft_language language, const char* name, const char* text,
                           size_t size) {
  return Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    std::string_view title = TRY(self.take_name(name)), program = TRY(self.take_source(language, text, size));
    if (language == WEFT_LUA) return evaluate_lua(thread, title, program);
    js::SourceRef source = js::node::make_source(std::string(title), std::string(program));
    return self.in_javascript(thread, [&](js::node::Host& host) {
      return language == WEFT_JS ? js::run_script(thread, source) : evaluate_module(thread, host, source);
    });
  });
}

weft_value weft_call(weft_runtime* runtime, weft_value function, size_t count, const weft_value* arguments) {
  return Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    Value callee = TRY(self.take(function)), *first = thread.stack_end();
    TRY(push_arguments(thread, self, count, arguments));
    return call_with_pushed(thread, callee, first);
  });
}

weft_value weft_call_method(weft_runtime* runtime, weft_value object, const char* name, size_t count,
                            const weft_value* arguments) {
  return Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    Value receiver = TRY(self.take(object)), *first = thread.stack_end();
    thread.push(receiver);
    TRY(push_arguments(thread, self, count, arguments));
    Value method = TRY(lua::get(thread, receiver, TRY(lua::make_string(thread, TRY(self.take_name(name))))));
    if (method.is_nil()) return lua::raise_message(thread, fmt::format("the object has no method '{}'", name));
    if (!receiver.is_instance() && !method.is_instance()) return call_with_pushed(thread, method, first);
    return self.in_javascript(thread, [&](js::node::Host&) -> Result<Value> {
      js::ValueList converted;
      for (Value argument : lua::pushed_since(thread, first + 1))
        converted.append(thread, TRY(js::from_shared(thread, argument)));
      return js::call(thread, method, TRY(js::from_shared(thread, receiver)), converted);
    });
  });
}

weft_value weft_globals(weft_runtime* runtime, weft_language language) {
  return Embedding::enter(runtime, [=](Thread& thread, Embedding& self) -> Result<Value> {
    if (TRY(self.is_lua(language))) return lua::Realm::of(thread).globals();
    return self.in_javascript(thread, [&](js::node::Host&) { return js::Realm::main(thread).global; });
  });
}
