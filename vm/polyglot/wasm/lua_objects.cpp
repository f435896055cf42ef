// Memories, tables, globals and exceptions, as Lua sees them. Addresses and indices count from 0, as WebAssembly's do.
#include <fmt/core.h>

#include <cstring>

#include "vm/polyglot/wasm/lua_host.h"

namespace weft::polyglot {
namespace {

using wasm::Lane;

// By wasm::Stored::Sort.
constexpr std::string_view kTypeNames[] = {"wasm.module", "wasm.instance", "wasm.table", "wasm.memory",
                                           "wasm.global", "wasm.tag",      "wasm.system"};

template <class T>
Result<T*> check_self(Thread& thread, Arguments arguments) {
  wasm::Stored* stored = stored_in(arguments[0]);
  if (stored != nullptr && stored->as<T>() != nullptr) return stored->as<T>();
  return lua::raise_argument_type_error(thread, arguments, 0, kTypeNames[static_cast<size_t>(T::kSort)]);
}

// From the address in that argument to the end. A negative one is an i32 whose top bit is set.
Result<std::span<uint8_t>> check_range(Thread& thread, Arguments arguments, size_t index, int64_t count) {
  wasm::Memory& memory = *TRY(check_self<wasm::Memory>(thread, arguments));
  int64_t address = TRY(lua::check_integer(thread, arguments, index));
  uint64_t start = address < 0 && address >= INT32_MIN ? static_cast<uint32_t>(address) : address;
  if (memory.holds(start, count)) return std::span(memory.data + start, memory.size - start);
  return lua::raise_error(thread, fmt::format("{} bytes at {} are beyond a memory of {}", count, address, memory.size));
}

Result<Value> string_of(Thread& thread, std::span<uint8_t> bytes) {
  return lua::make_string(thread, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

Returned memory_read(Thread& thread, Arguments arguments) {
  int64_t count = TRY(lua::check_integer(thread, arguments, 2));
  return string_of(thread, TRY(check_range(thread, arguments, 1, count)).first(count));
}

Returned memory_string(Thread& thread, Arguments arguments) {
  std::span<uint8_t> rest = TRY(check_range(thread, arguments, 1, 0));
  auto end = std::ranges::find(rest, 0);
  if (end == rest.end()) return lua::raise_error(thread, "the string has no zero byte before the memory ends");
  return string_of(thread, {rest.begin(), end});
}

Returned memory_write(Thread& thread, Arguments arguments) {
  std::string_view bytes = TRY(lua::check_text(thread, arguments, 2));
  std::ranges::copy(bytes, TRY(check_range(thread, arguments, 1, std::ssize(bytes))).begin());
  return Returned::none();
}

Result<Lane> check_lane(Thread& thread, Arguments arguments) {
  constexpr std::string_view kNames[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
  return static_cast<Lane>(TRY(lua::check_option(thread, arguments, 1, kNames)) + 1);
}

Returned memory_get(Thread& thread, Arguments arguments) {
  Lane lane = TRY(check_lane(thread, arguments));
  uint64_t bits = 0;
  std::memcpy(&bits, TRY(check_range(thread, arguments, 2, bytes_of(lane))).data(), bytes_of(lane));
  unsigned unused = 64 - 8 * bytes_of(lane);
  if (is_signed(lane)) bits = static_cast<int64_t>(bits << unused) >> unused;
  return wasm::number_in({Tag::Integer, bits}, type_of(lane));
}

Returned memory_set(Thread& thread, Arguments arguments) {
  Lane lane = TRY(check_lane(thread, arguments));
  uint64_t bits = TRY(lua_home(thread).to_wasm(thread, arguments[3], type_of(lane))).payload();
  if (int64_t span = int64_t{1} << 8 * std::min(bytes_of(lane), 4U), number = static_cast<int64_t>(bits);
      bytes_of(lane) < 4 && (number < -span / 2 || number >= span))
    return lua::raise_argument_error(thread, 3, "value out of range");
  std::memcpy(TRY(check_range(thread, arguments, 2, bytes_of(lane))).data(), &bits, bytes_of(lane));
  return Returned::none();
}

Result<uint32_t> check_growth(Thread& thread, Arguments arguments) {
  int64_t added = TRY(lua::check_integer(thread, arguments, 1));
  if (!std::in_range<uint32_t>(added)) return lua::raise_argument_error(thread, 1, "value out of range");
  return static_cast<uint32_t>(added);
}

Returned memory_grow(Thread& thread, Arguments arguments) {
  wasm::Memory& memory = *TRY(check_self<wasm::Memory>(thread, arguments));
  uint32_t added = TRY(check_growth(thread, arguments));
  if (memory.grow(thread, added)) return Value::integer(memory.pages() - added);
  return lua::raise_error(thread, fmt::format("a memory of {} pages cannot grow by {}", memory.pages(), added));
}

template <class T>
Returned size_of(Thread& thread, Arguments arguments) {
  return Value::integer(static_cast<int64_t>(TRY(check_self<T>(thread, arguments))->size));
}

Result<size_t> check_index(Thread& thread, Arguments arguments, const wasm::Table& table) {
  auto index = static_cast<size_t>(TRY(lua::check_integer(thread, arguments, 1)));
  if (index >= table.size) return lua::raise_argument_error(thread, 1, "index out of range");
  return index;
}

Returned table_get(Thread& thread, Arguments arguments) {
  wasm::Table& table = *TRY(check_self<wasm::Table>(thread, arguments));
  return table.home.from_wasm(thread, table.elements[TRY(check_index(thread, arguments, table))].value, table.type);
}

Returned table_set(Thread& thread, Arguments arguments) {
  wasm::Table& table = *TRY(check_self<wasm::Table>(thread, arguments));
  Value value = TRY(table.home.to_wasm(thread, arguments[2], table.type));
  table.elements[TRY(check_index(thread, arguments, table))] = wasm::Table::Element::of(value, table.type);
  return Returned::none();
}

Returned table_grow(Thread& thread, Arguments arguments) {
  wasm::Table& table = *TRY(check_self<wasm::Table>(thread, arguments));
  uint32_t added = TRY(check_growth(thread, arguments));
  if (table.grow(thread, added, TRY(table.home.to_wasm(thread, arguments[2], table.type))))
    return Value::integer(static_cast<int64_t>(table.size - added));
  return lua::raise_error(thread, fmt::format("a table of size {} cannot grow by {}", table.size, added));
}

Returned global_get(Thread& thread, Arguments arguments) {
  wasm::Global& global = *TRY(check_self<wasm::Global>(thread, arguments));
  return global.home.from_wasm(thread, global.get(), global.type.type);
}

Returned global_set(Thread& thread, Arguments arguments) {
  wasm::Global& global = *TRY(check_self<wasm::Global>(thread, arguments));
  if (!global.type.is_mutable) return lua::raise_error(thread, "the global is constant");
  global.set(TRY(global.home.to_wasm(thread, arguments[1], global.type.type)));
  return Returned::none();
}

Result<Userdata*> check_exception(Thread& thread, Arguments arguments) {
  if (Userdata* exception = lua_home(thread).host->unwrap_exception(arguments[0])) return exception;
  return lua::raise_argument_type_error(thread, arguments, 0, "wasm.exception");
}

Returned exception_tag(Thread& thread, Arguments arguments) {
  return lua_handle_of(thread, wasm::ExceptionTag::of(*TRY(check_exception(thread, arguments))));
}

Returned exception_values(Thread& thread, Arguments arguments) {
  Userdata& exception = *TRY(check_exception(thread, arguments));
  size_t count = wasm::ExceptionTag::of(exception).signature->parameters.size();
  TRY(lua::reserve_stack(thread, count, "too many values"));
  Value* first = thread.stack_end();
  for (size_t index = 0; index < count; index++)
    thread.push(TRY(wasm::ExceptionTag::payload_of(thread, exception, index)));
  return arguments.results_in(lua::pushed_since(thread, first));
}

Returned describe_exception(Thread& thread, Arguments) {
  return lua::make_string(thread, "WebAssembly has thrown an exception");
}

constexpr Builtin kMemoryMethods[] = {{"memory:read", memory_read},   {"memory:string", memory_string},
                                      {"memory:write", memory_write}, {"memory:get", memory_get},
                                      {"memory:set", memory_set},     {"memory:grow", memory_grow}};
constexpr Builtin kTableMethods[] = {{"table:get", table_get}, {"table:set", table_set}, {"table:grow", table_grow}};
constexpr Builtin kGlobalMethods[] = {{"global:get", global_get}, {"global:set", global_set}};
constexpr Builtin kExceptionMethods[] = {{"exception:tag", exception_tag}, {"exception:values", exception_values}};
constexpr Builtin kMemoryLength[] = {{"memory:__len", size_of<wasm::Memory>}},
                  kTableLength[] = {{"table:__len", size_of<wasm::Table>}};
constexpr Builtin kExceptionText[] = {{"exception:__tostring", describe_exception}};

}  // namespace

void define_wasm_metatables(Thread& thread, Object& context) {
  auto define = [&](std::string_view name, std::span<const Builtin> methods,
                    std::span<const Builtin> metamethods = {}) {
    Object* metatable = lua::new_library(thread, metamethods, 2);
    lua::set_field(thread, *metatable, "__name", lua::literal(thread, name));
    lua::set_field(thread, *metatable, "__index", lua::new_library(thread, methods));
    lua::set_field(thread, context, name, metatable);
  };
  define("wasm.memory", kMemoryMethods, kMemoryLength);
  define("wasm.table", kTableMethods, kTableLength);
  define("wasm.global", kGlobalMethods);
  define("wasm.exception", kExceptionMethods, kExceptionText);
  for (std::string_view name : {"wasm.module", "wasm.tag", "wasm.system"}) define(name, {});
}

Value lua_handle_of(Thread& thread, wasm::Stored& stored) {
  if (stored.handle.is_nil()) {
    Userdata* handle = Userdata::create_holder(*thread.runtime, stored, 0);
    handle->set_metatable(*thread.runtime, lua::get_field(thread, *stored.home.context.as_object(),
                                                          kTypeNames[static_cast<size_t>(stored.sort)])
                                               .as_object());
    stored.handle = handle;
  }
  return stored.handle;
}

wasm::Stored* stored_in(Value handle) {
  auto* held = handle.is_userdata() ? static_cast<wasm::Stored*>(handle.as_userdata()->held()) : nullptr;
  return held != nullptr && held->handle.is_identical(handle) ? held : nullptr;
}

}  // namespace weft::polyglot
