// WebAssembly.Table, Memory, Global, Tag and Exception. https://webassembly.github.io/spec/js-api/
#include <fmt/core.h>

#include "vm/polyglot/wasm/javascript_host.h"

namespace weft::polyglot {
namespace {

using js::Arguments;
using js::Native;
using wasm::ValueType;

wasm::Home home_of(Arguments arguments) { return javascript_home(arguments.callee().state(0)); }

Result<Value> member(Thread& thread, Value dictionary, std::string_view name) {
  TRY(js::require_object(thread, dictionary));
  return js::get(thread, dictionary, js::PropertyKey::from_utf8(thread, name));
}

Result<uint32_t> to_size(Thread& thread, Value value, std::string_view what) {
  double number = std::trunc(TRY(js::to_number(thread, value)));
  if (number >= 0 && number <= UINT32_MAX) return static_cast<uint32_t>(number);
  return js::throw_type_error(thread, fmt::format("{} must be a number from 0 to {}", what, UINT32_MAX));
}

Result<wasm::Limits> to_limits(Thread& thread, Value descriptor, uint32_t most) {
  wasm::Limits limits{TRY(to_size(thread, TRY(member(thread, descriptor, "initial")), "Property 'initial'"))};
  if (Value maximum = TRY(member(thread, descriptor, "maximum")); !maximum.is_undefined())
    limits.maximum = TRY(to_size(thread, maximum, "Property 'maximum'"));
  if (limits.maximum.value_or(limits.initial) < limits.initial)
    return js::throw_range_error(thread, "Property 'maximum' is below 'initial'");
  if (limits.maximum.value_or(limits.initial) > most)
    return js::throw_range_error(thread, fmt::format("The size must be at most {}", most));
  return limits;
}

Result<ValueType> to_type(Thread& thread, Value value) {
  std::string name = TRY(js::to_utf8_string(thread, value));
  if (name == "anyfunc") return ValueType::FuncRef;
  for (ValueType type : {ValueType::I32, ValueType::I64, ValueType::F32, ValueType::F64, ValueType::ExternRef})
    if (name == name_of(type)) return type;
  return js::throw_is_not(thread, value, "a type of WebAssembly's");
}

// For an argument that may be left out.
Result<Value> to_value_or_default(Thread& thread, const wasm::Home& home, Value value, ValueType type) {
  return value.is_undefined() && type != ValueType::ExternRef ? Value::nil() : home.to_wasm(thread, value, type);
}

Result<Value> construct_table(Thread& thread, Arguments arguments) {
  js::Object* prototype = TRY(prototype_for_new(thread, arguments, WasmClass::Table));
  ValueType type = TRY(to_type(thread, TRY(member(thread, arguments[0], "element"))));
  if (!is_reference(type)) return js::throw_type_error(thread, "Property 'element' must be 'anyfunc' or 'externref'");
  wasm::Limits limits = TRY(to_limits(thread, arguments[0], UINT32_MAX));
  wasm::Home home = home_of(arguments);
  Value initial = TRY(to_value_or_default(thread, home, arguments[1], type));
  return &WasmHandle::of(thread, *TRY(wasm::Table::create(thread, home, {type, limits}, initial)), prototype);
}

Result<Value> table_length(Thread& thread, Arguments arguments) {
  return js::index_value(TRY(stored_receiver<wasm::Table>(thread, arguments))->size);
}

Result<uint32_t> to_index_in(Thread& thread, const wasm::Table& table, Value value) {
  uint32_t index = TRY(to_size(thread, value, "The index"));
  if (index < table.size) return index;
  return js::throw_range_error(thread, fmt::format("Index {} is beyond a table of size {}", index, table.size));
}

Result<Value> table_get(Thread& thread, Arguments arguments) {
  wasm::Table& table = *TRY(stored_receiver<wasm::Table>(thread, arguments));
  uint32_t index = TRY(to_index_in(thread, table, arguments[0]));
  return table.home.from_wasm(thread, table.elements[index].value, table.type);
}

Result<Value> element_argument(Thread& thread, const wasm::Table& table, Arguments arguments) {
  return arguments.size() > 1 ? table.home.to_wasm(thread, arguments[1], table.type)
                              : to_value_or_default(thread, table.home, arguments[1], table.type);
}

Result<Value> table_set(Thread& thread, Arguments arguments) {
  wasm::Table& table = *TRY(stored_receiver<wasm::Table>(thread, arguments));
  uint32_t index = TRY(to_index_in(thread, table, arguments[0]));
  table.elements[index] = wasm::Table::Element::of(TRY(element_argument(thread, table, arguments)), table.type);
  return Value::undefined();
}

Result<Value> table_grow(Thread& thread, Arguments arguments) {
  wasm::Table& table = *TRY(stored_receiver<wasm::Table>(thread, arguments));
  uint32_t added = TRY(to_size(thread, arguments[0], "The growth"));
  if (table.grow(thread, added, TRY(element_argument(thread, table, arguments))))
    return js::index_value(table.size - added);
  return js::throw_range_error(thread, fmt::format("A table of size {} cannot grow by {}", table.size, added));
}

Result<Value> construct_memory(Thread& thread, Arguments arguments) {
  js::Object* prototype = TRY(prototype_for_new(thread, arguments, WasmClass::Memory));
  wasm::Limits limits = TRY(to_limits(thread, arguments[0], wasm::kMaxPages));
  if (js::to_boolean(TRY(member(thread, arguments[0], "shared"))))
    return js::throw_type_error(thread, "A shared memory needs the proposal \"threads\", which weft does not support");
  if (Value address = TRY(member(thread, arguments[0], "address"));
      !address.is_undefined() && TRY(to_type(thread, address)) != ValueType::I32)
    return js::throw_type_error(thread, "Such addresses need the proposal \"memory64\", which weft does not support");
  return &WasmHandle::of(thread, *TRY(wasm::Memory::create(thread, home_of(arguments), limits)), prototype);
}

Result<Value> memory_buffer(Thread& thread, Arguments arguments) {
  return &buffer_of(thread, *TRY(stored_receiver<wasm::Memory>(thread, arguments)));
}

Result<Value> memory_grow(Thread& thread, Arguments arguments) {
  wasm::Memory& memory = *TRY(stored_receiver<wasm::Memory>(thread, arguments));
  uint32_t added = TRY(to_size(thread, arguments[0], "The growth"));
  if (memory.grow(thread, added)) return js::index_value(memory.pages() - added);
  return js::throw_range_error(thread, fmt::format("A memory of {} pages cannot grow by {}", memory.pages(), added));
}

Result<Value> construct_global(Thread& thread, Arguments arguments) {
  js::Object* prototype = TRY(prototype_for_new(thread, arguments, WasmClass::Global));
  bool is_mutable = js::to_boolean(TRY(member(thread, arguments[0], "mutable")));
  ValueType type = TRY(to_type(thread, TRY(member(thread, arguments[0], "value"))));
  Value value = TRY(to_value_or_default(thread, home_of(arguments), arguments[1], type));
  wasm::Global& global = wasm::Global::create(thread, home_of(arguments), {type, is_mutable});
  global.set(value);
  return &WasmHandle::of(thread, global, prototype);
}

Result<Value> global_value(Thread& thread, Arguments arguments) {
  wasm::Global& global = *TRY(stored_receiver<wasm::Global>(thread, arguments));
  return global.home.from_wasm(thread, global.get(), global.type.type);
}

Result<Value> set_global_value(Thread& thread, Arguments arguments) {
  wasm::Global& global = *TRY(stored_receiver<wasm::Global>(thread, arguments));
  if (!global.type.is_mutable) return js::throw_type_error(thread, "The global is not mutable");
  global.set(TRY(global.home.to_wasm(thread, arguments[0], global.type.type)));
  return Value::undefined();
}

Result<Value> construct_tag(Thread& thread, Arguments arguments) {
  constexpr size_t kMaxParameters = 1000;
  js::Object* prototype = TRY(prototype_for_new(thread, arguments, WasmClass::Tag));
  std::vector<ValueType> types;
  for (Value name : TRY(js::list_from_array_like(thread, TRY(member(thread, arguments[0], "parameters")))))
    types.push_back(TRY(to_type(thread, name)));
  if (types.size() > kMaxParameters)
    return js::throw_type_error(thread, fmt::format("A tag may have at most {} parameters", kMaxParameters));
  return &WasmHandle::of(
      thread, wasm::ExceptionTag::create(thread, home_of(arguments), wasm::Signature::of(std::move(types), {})),
      prototype);
}

Result<wasm::ExceptionTag*> to_tag(Thread& thread, Value value) {
  if (auto* tag = WasmHandle::unwrap<wasm::ExceptionTag>(value)) return tag;
  return js::throw_is_not(thread, value, "a WebAssembly.Tag");
}

Result<Value> construct_exception(Thread& thread, Arguments arguments) {
  js::Object* prototype = TRY(prototype_for_new(thread, arguments, WasmClass::Exception));
  wasm::ExceptionTag& tag = *TRY(to_tag(thread, arguments[0]));
  wasm::Types types = tag.signature->parameters;
  js::ValueList payload = TRY(js::list_from_array_like(thread, arguments[1]));
  if (tag.is_for_host_errors || payload.size() != types.size())
    return js::throw_type_error(thread, "The values do not suit the tag");
  js::ValueList registers;
  for (size_t i = 0; i < types.size(); i++)
    registers.append(thread, TRY(tag.home.to_wasm(thread, payload[i], types[i])));
  bool traces_stack = !arguments[2].is_nullish() && js::to_boolean(TRY(member(thread, arguments[2], "traceStack")));
  WasmException& exception = WasmException::create(thread, prototype, tag.create_exception(thread, registers));
  if (traces_stack) js::attach_stack(thread, exception, &arguments.callee());
  return &exception;
}

Result<Value> exception_is(Thread& thread, Arguments arguments) {
  Userdata& contents = *TRY(js::receiver_as<WasmException>(thread, arguments))->contents;
  return Value::boolean(&wasm::ExceptionTag::of(contents) == TRY(to_tag(thread, arguments[0])));
}

Result<Value> exception_argument(Thread& thread, Arguments arguments) {
  if (!js::to_boolean(TRY(exception_is(thread, arguments))))
    return js::throw_type_error(thread, "The exception has another tag");
  Userdata& contents = *js::as<WasmException>(arguments.receiver())->contents;
  uint32_t index = TRY(to_size(thread, arguments[1], "The index"));
  if (index >= wasm::ExceptionTag::of(contents).signature->parameters.size())
    return js::throw_range_error(thread, fmt::format("The exception has no value {}", index));
  return wasm::ExceptionTag::payload_of(thread, contents, index);
}

constexpr Native kTableMethods[] = {{"get WebAssembly.Table.prototype.length", table_length},
                                    {"WebAssembly.Table.prototype.grow", table_grow, 1},
                                    {"WebAssembly.Table.prototype.set", table_set, 1},
                                    {"WebAssembly.Table.prototype.get", table_get, 1}};
constexpr Native kMemoryMethods[] = {{"WebAssembly.Memory.prototype.grow", memory_grow, 1},
                                     {"get WebAssembly.Memory.prototype.buffer", memory_buffer}};
constexpr Native kGlobalMethods[] = {{"WebAssembly.Global.prototype.valueOf", global_value},
                                     {"get WebAssembly.Global.prototype.value", global_value},
                                     {"set WebAssembly.Global.prototype.value", set_global_value, 1}};
constexpr Native kExceptionMethods[] = {{"WebAssembly.Exception.prototype.getArg", exception_argument, 2},
                                        {"WebAssembly.Exception.prototype.is", exception_is, 1}};

constexpr WasmClassDefinition kClasses[] = {
    {WasmClass::Table, {"WebAssembly.Table", construct_table, 1}, kTableMethods},
    {WasmClass::Memory, {"WebAssembly.Memory", construct_memory, 1}, kMemoryMethods},
    {WasmClass::Global, {"WebAssembly.Global", construct_global, 1}, kGlobalMethods},
    {WasmClass::Tag, {"WebAssembly.Tag", construct_tag, 1}},
    {WasmClass::Exception, {"WebAssembly.Exception", construct_exception, 1}, kExceptionMethods},
};

}  // namespace

std::span<const WasmClassDefinition> wasm_store_classes() { return kClasses; }

Result<js::Object*> prototype_for_new(Thread& thread, Arguments arguments, WasmClass which) {
  if (arguments.new_target() == nullptr) return js::throw_needs_new(thread);
  Value prototype = TRY(js::get(thread, arguments.new_target(), js::names(thread).prototype));
  return prototype.is_instance() ? js::as_instance(prototype) : prototype_in(arguments.callee().state(0), which);
}

}  // namespace weft::polyglot
