// The module `weft` for JavaScript. Each function has the Languages for its state.
#include "vm/bytecode/code.h"
#include "vm/js/builtins/builtins.h"
#include "vm/lua/library/support.h"
#include "vm/node/bytes/encodings.h"
#include "vm/polyglot/copying.h"
#include "vm/polyglot/data.h"
#include "vm/polyglot/languages.h"
#include "vm/stack/statistics.h"
#include "vm/stack/walker.h"

namespace weft::polyglot {
namespace {

void define(Thread& thread, js::Object& object, std::string_view name, Value value) {
  js::define_value(thread, object, name, value, kPlain);
}

Result<Value> eval(Thread& thread, js::Arguments arguments) {
  std::string language = TRY(js::to_utf8_string(thread, arguments[0]));
  String* text = TRY(js::to_string(thread, arguments[1]));
  if (language == "js") return js::indirect_eval(thread, text);
  if (language != "lua") return js::throw_is_not(thread, arguments[0], "\"lua\" or \"js\"");
  Languages::from(arguments.callee().state(0)).need_lua(thread);
  lua::Loaded chunk = load_lua_text(thread, js::string_to_shared(thread, text)->view());
  return chunk.function ? js::call(thread, chunk.function, Value::undefined())
                        : js::throw_syntax_error(thread, chunk.error);
}

Result<Value> stats(Thread& thread, js::Arguments) {
  js::Object* groups = js::Object::create(thread);
  js::Object* group = nullptr;
  std::string_view name;
  for (const Statistic& statistic : gather_statistics(*thread.runtime)) {
    if (std::exchange(name, statistic.group) != statistic.group)
      define(thread, *groups, name, group = js::Object::create(thread));
    define(thread, *group, statistic.key, js::number_value(statistic.number.to_float()));
  }
  return groups;
}

Result<Value> collect(Thread& thread, js::Arguments) {
  thread.runtime->collect(thread, gc::Collection::Full);
  return Value::undefined();
}

Result<Value> backtrace(Thread& thread, js::Arguments) {
  js::Array* frames = js::Array::create(thread);
  for (const lua::BacktraceEntry& frame : lua::list_frames(thread)) {
    js::Object* entry = js::Object::create(thread);
    define(thread, *entry, "name", js::from_utf8(thread, frame.name));
    define(thread, *entry, "file", js::from_utf8(thread, frame.file));
    define(thread, *entry, "line", frame.line > 0 ? Value::integer(frame.line) : Value::undefined());
    define(thread, *entry, "lang", js::from_utf8(thread, frame.language));
    define(thread, *entry, "kind", js::from_utf8(thread, frame.kind));
    frames->append(thread, entry);
  }
  return frames;
}

Result<Value> get(Thread& thread, js::Arguments arguments) {
  if (!js::is_foreign(arguments[0])) return js::kLanguage.get(thread, arguments[0], arguments[1]);
  Key key{js::to_shared(thread, arguments[1])};
  return js::from_shared(thread, TRY(Protocol::of(thread, arguments[0]).read(js::as_asker(thread), arguments[0], key)));
}

Result<Value> set(Thread& thread, js::Arguments arguments) {
  if (js::is_foreign(arguments[0])) {
    Key key{js::to_shared(thread, arguments[1])};
    TRY(Protocol::of(thread, arguments[0])
            .write(js::as_asker(thread), arguments[0], key, js::to_shared(thread, arguments[2])));
  } else {
    TRY(js::set(thread, arguments[0], TRY(js::to_property_key(thread, arguments[1])), arguments[2]));
  }
  return Value::undefined();
}

// It calls as Lua would, so a table with __call will do.
Result<Value> results(Thread& thread, js::Arguments arguments) {
  if (!js::is_foreign(arguments[0]))
    return js::Array::create(thread,
                             std::array{TRY(js::call(thread, arguments[0], Value::undefined(), arguments.from(1)))});
  js::ValueList converted;
  for (Value argument : arguments.from(1)) converted.append(thread, js::to_shared(thread, argument));
  std::span<Value> values;
  TRY(use_lua(thread, [&]() -> Result<Value> {
    values = TRY(call_for_all(thread, arguments[0], converted));
    return Value::nil();
  }));
  for (Value& value : values) value = TRY(js::from_shared(thread, value));
  return js::Array::create(thread, values);
}

// JavaScript's own objects already are arrays or not, so they are only checked.
template <bool kAsList>
Result<Value> settle(Thread& thread, js::Arguments arguments) {
  if (!arguments[0].is_object()) {
    bool is_so = arguments[0].is_instance() && TRY(js::is_array(thread, arguments[0])) == kAsList;
    return is_so ? Result(arguments[0]) : js::throw_is_not(thread, arguments[0], "a Lua table");
  }
  const char* refusal = try_to_settle(thread, *arguments[0].as_object(), kAsList);
  return refusal ? js::throw_type_error(thread, std::string("Cannot settle this table: ") + refusal)
                 : Result(arguments[0]);
}

Result<Value> copy(Thread& thread, js::Arguments arguments) {
  return copy_for_javascript(thread, arguments[0], js::to_shared(thread, arguments[1]));
}

Result<Value> bytes(Thread& thread, js::Arguments arguments) {
  if (arguments[0].is_string())
    return buffer_with(thread, js::string_to_shared(thread, arguments[0].as_string())->view());
  js::node::Bytes span;
  if (!js::node::bytes_of(arguments[0], span)) return js::throw_is_not(thread, arguments[0], "a string or a buffer");
  if (span.size() > js::kMaxStringLength) return js::throw_range_error(thread, "Invalid string length");
  String* string = thread.runtime->string(js::node::text_of(span));
  return string ? js::from_shared(thread, string) : js::kLanguage.exceed(thread, Limit::Memory);
}

Result<Value> iterate(Thread& thread, js::Arguments arguments) {
  if (!js::is_foreign(arguments[0])) return js::throw_is_not(thread, arguments[0], "a Lua function");
  TRY(js::require_callable(thread, arguments[0]));
  js::ValueList converted;
  for (Value argument : arguments.from(0)) converted.append(thread, js::to_shared(thread, argument));
  Iteration loop = TRY(js::as_asker(thread).relay(lua::kAnswers, [&] { return lua::iteration_by(thread, converted); }));
  return js::iterator_over(thread, lua::kAnswers, loop);
}

constexpr js::Native kFunctions[] = {{"weft.list", settle<true>, 1}, {"weft.record", settle<false>, 1},
                                     {"weft.copy", copy, 1},         {"weft.bytes", bytes, 1},
                                     {"weft.iterate", iterate, 1},   {"weft.eval", eval, 2},
                                     {"weft.stats", stats},          {"weft.collect", collect},
                                     {"weft.backtrace", backtrace},  {"weft.get", get, 2},
                                     {"weft.set", set, 3},           {"weft.results", results, 1}};

}  // namespace

js::Object* open_weft_for_javascript(Thread& thread, Languages& languages) {
  js::Object* module = js::Object::create(thread);
  for (const js::Native& native : kFunctions)
    define(thread, *module, native.key(), js::Function::create(thread, native, {languages.handle()}));
  define(thread, *module, "null", Value::null());
  add_tools_for_javascript(thread, *module, languages);
  return module;
}

}  // namespace weft::polyglot
