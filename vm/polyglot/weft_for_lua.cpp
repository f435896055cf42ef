// What the module `weft` offers Lua beyond vm/lua/library/weft_module.cpp. Each has the Languages for its upvalue.
#include "vm/js/runtime/operations.h"
#include "vm/lua/library/support.h"
#include "vm/lua/load.h"
#include "vm/polyglot/languages.h"
#include "vm/polyglot/waiting.h"

namespace weft::polyglot {
namespace {

template <Builtin::Native kBody>
Returned with_javascript(Thread& thread, Arguments arguments) {
  Languages::from(lua::upvalue(arguments, 0).get()).need_javascript(thread);
  return kBody(thread, arguments);
}

Returned eval_javascript(Thread& thread, Arguments arguments) {
  js::SourceRef source = js::node::make_source("[weft.eval]", std::string(TRY(lua::check_text(thread, arguments, 1))));
  return use_javascript(
      thread, [&] { return js::node::Host::of(thread).loader.run_text(thread, source, js::node::Format::CommonJs); });
}

Returned eval(Thread& thread, Arguments arguments) {
  constexpr std::string_view kLanguages[] = {"lua", "js"};
  if (TRY(lua::check_option(thread, arguments, 0, kLanguages)) == 1)
    return with_javascript<eval_javascript>(thread, arguments);
  lua::Loaded chunk = load_lua_text(thread, TRY(lua::check_text(thread, arguments, 1)));
  if (!chunk.function) return lua::raise_message(thread, chunk.error);
  return arguments.results_in(TRY(call_for_all(thread, chunk.function, {})));
}

Returned get(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_js_object()) return lua::get(thread, arguments[0], arguments[1]);
  return use_javascript(thread, [&]() -> Result<Value> {
    return js::Realm::of(thread).get(thread, arguments[0], TRY(to_javascript(thread, arguments[1])));
  });
}

Returned set(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_js_object()) {
    TRY(lua::set(thread, arguments[0], arguments[1], arguments[2]));
    return Returned::none();
  }
  TRY(use_javascript(thread, [&]() -> Result<Value> {
    js::PropertyKey key = TRY(js::to_property_key(thread, TRY(to_javascript(thread, arguments[1]))));
    TRY(store_in_javascript(thread, arguments[0], key, arguments[2]));
    return Value::undefined();
  }));
  return Returned::none();
}

Returned construct(Thread& thread, Arguments arguments) {
  return use_javascript(thread, [&]() -> Result<Value> {
    js::ValueList converted;
    for (Value argument : arguments.from(1)) converted.append(thread, TRY(to_javascript(thread, argument)));
    return js::construct(thread, TRY(to_javascript(thread, arguments[0])), converted);
  });
}

constexpr Builtin kBuiltins[] = {{"weft.eval", eval},
                                 {"weft.get", get},
                                 {"weft.set", set},
                                 {"weft.new", with_javascript<construct>},
                                 {"weft.await", with_javascript<await_promise>, Builtin::kTransparent},
                                 {"weft.iterate", with_javascript<iterate_javascript>}};

}  // namespace

lua::Loaded load_lua_text(Thread& thread, std::string_view text) {
  lua::Loaded expression = lua::load_chunk(thread, "return " + std::string(text), "=[weft.eval]", "t");
  return expression.function ? expression : lua::load_chunk(thread, std::string(text), "=[weft.eval]", "t");
}

Object* open_weft_for_lua(Thread& thread, Languages& languages) {
  Object* module = lua::open_weft_module(thread);
  lua::register_builtins(thread, *module, kBuiltins, {languages.handle()});
  lua::set_field(thread, *module, "null", kNull);
  add_tools_for_lua(thread, *module, languages);
  return module;
}

}  // namespace weft::polyglot
