// The basic functions, but for loading (base_load.cpp) and collectgarbage (base_collect.cpp).
#include <fmt/core.h>

#include <cstdio>

#include "vm/lua/crossing/crossing.h"
#include "vm/lua/library/byte_set.h"
#include "vm/lua/library/intrinsic_ids.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/lua/numbers.h"
#include "vm/lua/surroundings.h"
#include "vm/stack/call.h"
#include "vm/stack/debug_probe.h"

namespace weft::lua {
namespace {

// A number's text needs no string, unless someone has given numbers a metatable.
bool is_plain_number(Thread& thread, Value value) {
  return value.is_number() && thread.runtime->stand_in(value.tag())->metatable() == nullptr;
}

// Other threads may be printing too. The lock cannot be held for a whole line, since `__tostring` may wait for them.
void write_piece(std::string_view separator, std::string_view text, bool ends_line) {
  if (is_diverted(stdout))
    return own_surroundings->write(stdout, fmt::format("{}{}{}", separator, text, ends_line ? "\n" : ""));
  flockfile(stdout);
  for (std::string_view part : {separator, text}) fwrite_unlocked(part.data(), 1, part.size(), stdout);
  if (ends_line) {
    putc_unlocked('\n', stdout);
    fflush_unlocked(stdout);  // As lua5.4 does: whoever reads a pipe may be waiting for this line.
  }
  funlockfile(stdout);
}

Returned base_print(Thread& thread, Arguments arguments) {
  if (DebugProbe* probe = thread.runtime->debug_probe) probe->on_console({"log", arguments.from(0), kLanguage});
  for (size_t i = 0; i < arguments.size(); i++) {
    NumberBuffer digits;
    std::string_view text = is_plain_number(thread, arguments[i])
                                ? format_number(arguments[i], digits)
                                : TRY(to_display_string(thread, arguments[i])).as_string()->view();
    write_piece(i > 0 ? "\t" : "", text, i + 1 == arguments.size());
  }
  if (arguments.size() == 0) write_piece("", "", true);
  return Returned::none();
}

Returned base_warn(Thread& thread, Arguments arguments) {
  TRY(check_string(thread, arguments, 0));
  for (size_t i = 1; i < arguments.size(); i++) TRY(check_string(thread, arguments, i));
  for (size_t i = 0; i < arguments.size(); i++)
    State::of(thread).warn(arguments[i].as_string()->view(), i + 1 < arguments.size());
  return Returned::none();
}

// Its upvalues are the names, one for each tag.
Returned base_type(Thread& thread, Arguments arguments) {
  Value value = TRY(check_any(thread, arguments, 0));
  if (value.is_instance()) [[unlikely]]
    return literal(thread, type_name(value));
  return upvalue(arguments, static_cast<size_t>(value.tag())).get();
}

Returned base_tostring(Thread& thread, Arguments arguments) {
  return to_display_string(thread, TRY(check_any(thread, arguments, 0)));
}

std::optional<Value> parse_in_base(std::string_view text, int64_t base) {
  while (!text.empty() && kSpaces.contains(text.front())) text.remove_prefix(1);
  while (!text.empty() && kSpaces.contains(text.back())) text.remove_suffix(1);
  bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  uint64_t magnitude = 0;
  for (char c : text) {
    int digit = kDigits.contains(c) ? c - '0' : (c | 0x20) - 'a' + 10;
    if (!kAlphanumerics.contains(c) || digit >= base) return std::nullopt;
    magnitude = magnitude * base + digit;
  }
  return Value::integer(static_cast<int64_t>(negative ? 0 - magnitude : magnitude));
}

Returned base_tonumber(Thread& thread, Arguments arguments) {
  if (arguments[0].is_number() && arguments.size() == 1) return arguments[0];
  if (arguments[1].is_nil()) return to_number(TRY(check_any(thread, arguments, 0))).value_or(Value::nil());
  int64_t base = TRY(check_integer(thread, arguments, 1));
  if (!arguments[0].is_string()) return raise_argument_type_error(thread, arguments, 0, "string");
  if (base < 2 || base > 36) return raise_argument_error(thread, 1, "base out of range");
  return parse_in_base(arguments[0].as_string()->view(), base).value_or(Value::nil());
}

Returned base_select(Thread& thread, Arguments arguments) {
  auto count = static_cast<int64_t>(arguments.size());
  if (arguments[0].is_string() && arguments[0].as_string()->data()[0] == '#') return Value::integer(count - 1);
  int64_t first = TRY(check_integer(thread, arguments, 0));
  if (first < 0) first += count;
  if (first < 1) return raise_argument_error(thread, 0, "index out of range");
  return arguments.results_in(arguments.from(first));
}

Returned base_error(Thread& thread, Arguments arguments) {
  int64_t level = TRY(optional_integer(thread, arguments, 1, 1));
  return level > 0 ? raise_from(thread, arguments[0], level) : thread.raise(arguments[0]);
}

Returned base_assert(Thread& thread, Arguments arguments) {
  if (is_true(arguments[0])) [[likely]]
    return arguments.results_in(arguments.from(0));
  TRY(check_any(thread, arguments, 0));
  return raise_from(thread, arguments.size() > 1 ? arguments[1] : literal(thread, "assertion failed!"), 1);
}

WEFT_INLINE Returned call_protected(Thread& thread, Arguments arguments, size_t first_argument, Value handler) {
  Value* first_result = thread.stack_end();
  thread.push(Value::boolean(true));
  Catcher catcher(thread, handler);
  if (call_for_all(thread, arguments[0], arguments.from(first_argument)).threw()) [[unlikely]]
    return thread.skips_handlers() ? Thrown{} : arguments.results(Value::boolean(false), catcher.recover());
  return arguments.results_in(pushed_since(thread, first_result));
}

Returned base_pcall(Thread& thread, Arguments arguments) {
  TRY(check_any(thread, arguments, 0));
  return call_protected(thread, arguments, 1, Value::nil());
}

Returned base_xpcall(Thread& thread, Arguments arguments) {
  return call_protected(thread, arguments, 2, TRY(check_callback(thread, arguments, 1)));
}

Value protection_of(Thread& thread, const Object& metatable) {
  return metatable.get_name(State::of(thread).name_of(Metamethod::Metatable));
}

Returned base_getmetatable(Thread& thread, Arguments arguments) {
  Value value = TRY(check_any(thread, arguments, 0));
  Object* metatable = value.is_object() ? value.as_object()->metatable() : thread.runtime->metatable_of(value);
  if (!metatable) return Value::nil();
  if (value.is_object() && !value.as_object()->shape->may_have(Override::Protect)) return Value(metatable);
  Value protection = protection_of(thread, *metatable);
  return protection.is_nil() ? Value(metatable) : protection;
}

Returned base_setmetatable(Thread& thread, Arguments arguments) {
  Object* table = TRY(check_table(thread, arguments, 0));
  Value metatable = arguments[1];
  if (!metatable.is_object() && (!metatable.is_nil() || arguments.size() < 2))
    return raise_argument_type_error(thread, arguments, 1, "nil or table");
  if (table->metatable() && !protection_of(thread, *table->metatable()).is_nil())
    return raise_error(thread, "cannot change a protected metatable");
  table->set_metatable(*thread.runtime, metatable.is_nil() ? nullptr : metatable.as_object());
  return Value(table);
}

Returned base_rawequal(Thread& thread, Arguments arguments) {
  Value left = TRY(check_any(thread, arguments, 0));
  return Value::boolean(raw_equal(left, TRY(check_any(thread, arguments, 1))));
}

Returned base_rawlen(Thread& thread, Arguments arguments) {
  if (arguments[0].is_object()) return Value::integer(arguments[0].as_object()->border());
  if (arguments[0].is_string()) return Value::integer(arguments[0].as_string()->length);
  return raise_argument_type_error(thread, arguments, 0, "table or string");
}

Returned base_rawget(Thread& thread, Arguments arguments) {
  Object* table = TRY(check_table(thread, arguments, 0));
  return table->get(TRY(check_any(thread, arguments, 1)));
}

Returned base_rawset(Thread& thread, Arguments arguments) {
  Object* table = TRY(check_table(thread, arguments, 0));
  Value key = TRY(check_any(thread, arguments, 1));
  TRY(raw_set(thread, *table, key, TRY(check_any(thread, arguments, 2))));
  return Value(table);
}

Returned base_next(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_object() && is_foreign_object(thread, arguments[0]))
    return next_of_foreign_object(thread, arguments);
  Object* table = TRY(check_table(thread, arguments, 0));
  Value key = arguments[1];
  std::optional<Object::Cursor> cursor = key.is_nil() ? 0 : table->cursor_after(key);
  if (!cursor) return raise_message(thread, "invalid key to 'next'");
  Value value;
  return table->next(*cursor, key, value) ? arguments.results(key, value) : Value::nil();
}

// Its upvalue is `next`.
Returned base_pairs(Thread& thread, Arguments arguments) {
  Value subject = TRY(check_any(thread, arguments, 0));
  bool is_bare = subject.is_object() && !subject.as_object()->shape->has(Shape::kHasMetatable);
  Value handler = is_bare ? Value::nil() : metamethod(thread, subject, Metamethod::Pairs);
  if (handler.is_nil()) return arguments.results(upvalue(arguments, 0).get(), subject, Value::nil());
  std::span<Value> given = TRY(call_for_all(thread, handler, arguments.from(0).first(1)));
  Arguments padded(given.data(), given.size());
  return arguments.results(padded[0], padded[1], padded[2]);
}

Returned ipairs_step(Thread& thread, Arguments arguments) {
  Value index = Value::integer(static_cast<int64_t>(uint64_t{1} + TRY(check_integer(thread, arguments, 1))));
  Value element = arguments[0].is_object() ? arguments[0].as_object()->get_integer(index.as_integer()) : Value::nil();
  if (element.is_nil()) element = TRY(get(thread, arguments[0], index));
  return element.is_nil() ? element : arguments.results(index, element);
}

// Its upvalue is the iterator.
Returned base_ipairs(Thread& thread, Arguments arguments) {
  return arguments.results(upvalue(arguments, 0).get(), TRY(check_any(thread, arguments, 0)), Value::integer(0));
}

constexpr Builtin kFunctions[] = {
    {"assert", base_assert, intrinsic_id::kAssert},
    {"error", base_error},
    {"getmetatable", base_getmetatable, intrinsic_id::kGetMetatable},
    {"pcall", base_pcall, Builtin::kTransparent},
    {"print", base_print},
    {"rawequal", base_rawequal},
    {"rawget", base_rawget, intrinsic_id::kRawGet},
    {"rawlen", base_rawlen},
    {"rawset", base_rawset},
    {"select", base_select, intrinsic_id::kSelect},
    {"setmetatable", base_setmetatable, intrinsic_id::kSetMetatable},
    {"tonumber", base_tonumber},
    {"tostring", base_tostring},
    {"warn", base_warn},
    {"xpcall", base_xpcall, Builtin::kTransparent},
};
constexpr Builtin kType{"type", base_type, intrinsic_id::kType};
constexpr Builtin kNext{"next", base_next, Builtin::kOpaque, Builtin::Role::EntryIterator};
constexpr Builtin kPairs{"pairs", base_pairs, intrinsic_id::kPairs, Builtin::kTransparent};
constexpr Builtin kIpairs{"ipairs", base_ipairs, intrinsic_id::kIpairs};
constexpr Builtin kIpairsStep{"ipairs.step", ipairs_step, Builtin::kOpaque, Builtin::Role::IndexIterator};

Function* new_type_function(Thread& thread) {
  Function* function = Function::create(*thread.runtime, &kType, kTagLimit);
  std::fill_n(function->captures(), kTagLimit, Box::create(*thread.runtime, Value::nil()));
  for (Tag tag : {Tag::Nil, Tag::False, Tag::True, Tag::Integer, Tag::Float, Tag::Pointer, Tag::String, Tag::Object,
                  Tag::Function, Tag::Userdata, Tag::Thread, Tag::Symbol, Tag::BigInt}) {
    Value name = literal(thread, type_name(Value(tag, 0)));
    function->captures()[static_cast<size_t>(tag)] = Box::create(*thread.runtime, name);
  }
  return function;
}

}  // namespace

Result<Value> to_display_string(Thread& thread, Value value) {
  if (is_plain_number(thread, value)) return number_to_string(thread, value);
  if (Value handler = metamethod(thread, value, Metamethod::ToString); !handler.is_nil()) {
    value = TRY(call(thread, handler, {value}));
    if (!value.is_string() && !value.is_number()) return raise_error(thread, "'__tostring' must return a string");
  }
  if (value.is_string()) return value;
  if (value.is_number()) return number_to_string(thread, value);
  if (value.is_nil()) return literal(thread, "nil");
  if (value.is_boolean()) return literal(thread, is_true(value) ? "true" : "false");
  return make_string(thread, fmt::format("{}: {}", describe_type(thread, value), address_of(value)));
}

void add_base(Thread& thread, Object& globals) {
  register_builtins(thread, globals, kFunctions);
  Function* next = new_builtin(thread, kNext);
  set_field(thread, globals, "next", next);
  register_function(thread, globals, *new_builtin(thread, kPairs, {next}));
  register_function(thread, globals, *new_builtin(thread, kIpairs, {new_builtin(thread, kIpairsStep)}));
  register_function(thread, globals, *new_type_function(thread));
  set_field(thread, globals, "_VERSION", literal(thread, "Lua 5.4"));
}

}  // namespace weft::lua
