// What the module `weft` offers Lua beyond vm/lua/library/weft_module.cpp. Each has the Languages for its upvalue.
#include "vm/lua/library/support.h"
#include "vm/lua/load.h"
#include "vm/node/bytes/encodings.h"
#include "vm/polyglot/copying.h"
#include "vm/polyglot/data.h"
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
  if (!lua::is_foreign_object(thread, arguments[0])) return lua::get(thread, arguments[0], arguments[1]);
  return Protocol::of(thread, arguments[0]).read(lua::as_asker(thread), arguments[0], {arguments[1]});
}

Returned set(Thread& thread, Arguments arguments) {
  if (lua::is_foreign_object(thread, arguments[0]))
    TRY(Protocol::of(thread, arguments[0]).write(lua::as_asker(thread), arguments[0], {arguments[1]}, arguments[2]));
  else
    TRY(lua::set(thread, arguments[0], arguments[1], arguments[2]));
  return Returned::none();
}

// Lua has no way of its own to construct or to iterate a value, so for its own values these use JavaScript's.
const Protocol& owner_or_javascript(Thread& thread, Arguments arguments) {
  if (lua::is_foreign_object(thread, arguments[0])) return Protocol::of(thread, arguments[0]);
  Languages::from(lua::upvalue(arguments, 0).get()).need_javascript(thread);
  return js::kAnswers;
}

Returned construct(Thread& thread, Arguments arguments) {
  return owner_or_javascript(thread, arguments).construct(lua::as_asker(thread), arguments[0], arguments.from(1));
}

Returned iterate(Thread& thread, Arguments arguments) {
  return lua::iterate_foreign_value(thread, arguments, owner_or_javascript(thread, arguments));
}

template <bool kAsList>
Returned settle(Thread& thread, Arguments arguments) {
  Object* table = arguments.size() == 0 ? lua::new_table(thread) : TRY(lua::check_table(thread, arguments, 0));
  if (const char* refusal = try_to_settle(thread, *table, kAsList))
    return lua::raise_argument_error(thread, 0, refusal);
  return Value(table);
}

Returned copy(Thread& thread, Arguments arguments) {
  Value value = TRY(lua::check_any(thread, arguments, 0)), null = arguments[1].is_nil() ? kSharedNull : arguments[1];
  return lua::as_asker(thread).relay(js::kAnswers, [&] { return copy_for_lua(thread, value, null); });
}

Returned bytes(Thread& thread, Arguments arguments) {
  if (js::node::Bytes span; js::node::bytes_of(arguments[0], span))
    return lua::make_string(thread, js::node::text_of(span));
  if (!arguments[0].is_string()) return lua::raise_argument_type_error(thread, arguments, 0, "string or buffer");
  return use_javascript(thread, [&] { return buffer_with(thread, arguments[0].as_string()->view()); });
}

constexpr Builtin kBuiltins[] = {{"weft.list", settle<true>},
                                 {"weft.record", settle<false>},
                                 {"weft.copy", with_javascript<copy>},
                                 {"weft.bytes", with_javascript<bytes>},
                                 {"weft.eval", eval},
                                 {"weft.get", get},
                                 {"weft.set", set},
                                 {"weft.new", construct},
                                 {"weft.await", with_javascript<await_promise>, Builtin::kTransparent},
                                 {"weft.iterate", iterate}};

}  // namespace

lua::Loaded load_lua_text(Thread& thread, std::string_view text) {
  lua::Loaded expression = lua::load_chunk(thread, "return " + std::string(text), "=[weft.eval]", "t");
  return expression.function ? expression : lua::load_chunk(thread, std::string(text), "=[weft.eval]", "t");
}

Object* open_weft_for_lua(Thread& thread, Languages& languages) {
  Object* module = lua::open_weft_module(thread);
  lua::register_builtins(thread, *module, kBuiltins, {languages.handle()});
  lua::set_field(thread, *module, "null", kSharedNull);
  add_tools_for_lua(thread, *module, languages);
  return module;
}

}  // namespace weft::polyglot
