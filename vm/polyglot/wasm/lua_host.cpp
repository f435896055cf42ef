#include "vm/polyglot/wasm/lua_host.h"

#include <fmt/core.h>

#include "vm/stack/protocol.h"
#include "vm/stack/walker.h"
#include "vm/wasm/arithmetic.h"
#include "vm/wasm/instructions/instructions.h"

namespace weft::polyglot {
namespace {

using wasm::ValueType;

constexpr std::string_view kRegistryKey = "weft.wasm", kLatestTrap = "trap";

// A Lua error has no type, so a trap is recognized by comparing an error with the latest trap. This remembers
// `thread.error`, since a message handler may have replaced the value that was raised.
Thrown remember_trap(Thread& thread, Thrown thrown) {
  lua::set_field(thread, *lua_home(thread).context.as_object(), kLatestTrap, thread.error);
  return thrown;
}

// Adds to the message the place of the innermost frame that is not an adapter, and the name of any adapter above that.
std::string with_place(Thread& thread, std::string_view message) {
  std::string text(message);
  size_t level = 0;
  for (StackWalker walker(thread); !walker.done(); walker.advance(), level++) {
    const Code* code = walker.frame().code();
    if (code == nullptr) continue;
    if (code->description.language != &wasm::kLanguage ||
        wasm::FunctionInfo::of(*code).role == wasm::FunctionInfo::Role::Body)
      break;
    if (level == 0) text.append(" ").append(code->description.name);
  }
  return lua::where(thread, level) + text;
}

// Its upvalue is what it calls.
Returned forward(Thread& thread, Arguments arguments) {
  TRY(lua::reserve_stack(thread, arguments.size() + 2, "too many arguments"));
  Value* call = thread.stack_end();
  thread.push(lua::upvalue(arguments, 0).get());
  for (Value argument : arguments.from(0)) thread.push(argument);
  TRY(call_in_place(thread, call));
  return arguments.results_in(lua::pushed_since(thread, call));
}

constexpr Builtin kForward("", forward, Builtin::kTransparent);

class LuaHost final : public wasm::Host {
 public:
  constexpr LuaHost()
      : Host({.language = lua::kLanguage, .has_receivers = false, .has_wide_integers = true, .nothing = Value::nil()}) {
  }

  Result<Value> to_wasm(Thread& thread, Value value, ValueType type) const override {
    if (!is_number(type)) return value;
    auto refuse = [&](std::string_view found) {
      return raise(thread, {}, wasm::Failure::Type, fmt::format("{} expected, got {}", name_of(type), found));
    };
    if (value.is_boolean() && type == ValueType::I32) return Value::integer(value.tag() == Tag::True);
    if (!value.is_number()) return refuse(lua::describe_type(thread, value));
    if (type == ValueType::F32) return Value(Tag::Integer, wasm::to_bits(static_cast<float>(value.to_float())));
    if (type == ValueType::F64) return Value(Tag::Integer, wasm::to_bits(value.to_float()));
    auto integer = static_cast<int64_t>(value.payload());
    bool is_whole = value.is_integer() || float_to_integer(value.as_float(), integer);
    if (!is_whole ||
        (type == ValueType::I32 && (integer < ops::WasmFromHost::kLeastI32 || integer > ops::WasmFromHost::kMostI32)))
      return refuse(lua::number_to_string(thread, value).as_string()->view());
    return Value::integer(type == ValueType::I32 ? static_cast<int32_t>(integer) : integer);
  }

  Value from_wasm(Thread&, Value value, ValueType type) const override {
    return is_number(type) ? number_in(value, type) : value;
  }

  Value as_own_function(Thread& thread, Value value) const override {
    if (value.is_function()) return value;
    bool is_callable = value.is_callable_instance() ||
                       (value.is_cell() && !Protocol::of(thread, value).call_handler(thread, value).is_nil());
    return is_callable ? lua::new_builtin(thread, kForward, {value}) : Value::nil();
  }

  Value create_function(Thread& thread, Code& adapter, uint32_t, size_t) const override {
    return Function::create(*thread.runtime, &adapter, 0);
  }

  Thrown raise(Thread& thread, Value, wasm::Failure failure, std::string_view message) const override {
    Thrown thrown = lua::raise_message(thread, with_place(thread, message));
    return failure == wasm::Failure::Trap ? remember_trap(thread, thrown) : thrown;
  }

  bool is_trap(Thread& thread, Value error) const override {
    return !error.is_nil() &&
           error.is_identical(lua::get_field(thread, *lua_home(thread).context.as_object(), kLatestTrap));
  }

  void make_error_a_trap(Thread& thread) const override { (void)remember_trap(thread, Thrown{}); }

  Thrown pass_trap_on(Thread& thread, Value trap) const override { return remember_trap(thread, thread.raise(trap)); }

  Value wrap_exception(Thread& thread, Value context, Userdata& exception) const override {
    exception.set_metatable(*thread.runtime,
                            lua::get_field(thread, *context.as_object(), "wasm.exception").as_object());
    return &exception;
  }

  // An exception holds its tag. So does the tag's own handle, which must not be taken for an exception.
  Userdata* unwrap_exception(Value error) const override {
    auto* held = error.is_userdata() ? static_cast<wasm::Stored*>(error.as_userdata()->held()) : nullptr;
    return held != nullptr && held->as<wasm::ExceptionTag>() != nullptr && !held->handle.is_identical(error)
               ? error.as_userdata()
               : nullptr;
  }

  Value show_memory(Thread& thread, wasm::Memory& memory) const override { return lua_handle_of(thread, memory); }
};

constexpr LuaHost kHost;

}  // namespace

wasm::Home lua_home(Thread& thread) {
  Object& registry = *lua::Realm::of(thread).registry;
  if (!lua::get_field(thread, registry, kRegistryKey).is_object()) {
    Object* context = lua::new_table(thread);
    define_wasm_metatables(thread, *context);
    lua::set_field(thread, registry, kRegistryKey, context);
  }
  return {&kHost, lua::get_field(thread, registry, kRegistryKey)};
}

}  // namespace weft::polyglot
