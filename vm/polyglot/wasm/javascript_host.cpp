#include "vm/polyglot/wasm/javascript_host.h"

#include <fmt/core.h>

#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/wasm/arithmetic.h"

namespace weft::polyglot {
namespace {

using wasm::ValueType;

class JavaScriptHost final : public wasm::Host {
 public:
  constexpr JavaScriptHost()
      : Host({.language = js::kLanguage,
              .has_receivers = true,
              .has_wide_integers = false,
              .nothing = Value::undefined()}) {}

  Result<Value> to_wasm(Thread& thread, Value value, ValueType type) const override {
    switch (type) {
      case ValueType::I32: return Value::integer(TRY(js::to_int32(thread, value)));
      case ValueType::I64: return Value(Tag::Integer, js::bigint_low_bits(TRY(js::to_bigint(thread, value))));
      case ValueType::F32:
        return Value(Tag::Integer, wasm::to_bits(static_cast<float>(TRY(js::to_number(thread, value)))));
      case ValueType::F64: return Value(Tag::Integer, wasm::to_bits(TRY(js::to_number(thread, value))));
      default: return value.is_null() ? Value::nil() : value;
    }
  }

  Value from_wasm(Thread& thread, Value value, ValueType type) const override {
    if (type == ValueType::I64) return js::bigint_from_int64(thread, static_cast<int64_t>(value.payload()));
    return is_number(type) ? number_in(value, type) : value.is_nil() ? Value::null() : value;
  }

  Value pack_results(Thread& thread, std::span<const Value> results) const override {
    return js::Array::create(thread, results);
  }

  Result<void> unpack_results(Thread& thread, Value packed, std::span<Value> results) const override {
    js::ValueList values = TRY(js::iterator_to_list(thread, TRY(js::get_iterator(thread, packed))));
    if (values.size() != results.size())
      return js::throw_type_error(
          thread, fmt::format("An import gave {} results, but must give {}", values.size(), results.size()));
    std::ranges::copy(values, results.begin());
    return {};
  }

  Value as_own_function(Thread& thread, Value value) const override {
    if (value.is_callable_instance()) return value;
    bool is_foreign = value.is_function() || js::has_call_handler(thread, value);
    return is_foreign ? js::BoundFunction::create(thread, value, Value::undefined(), {}) : Value::nil();
  }

  Value create_function(Thread& thread, Code& adapter, uint32_t index, size_t parameter_count) const override {
    js::Function* function = js::Function::create(thread, &adapter, js::FunctionKind::Method, 0);
    function->set_class(thread, js::Function::kClass);
    js::define_value(thread, *function, "length", js::index_value(parameter_count), kReadOnly | kHidden);
    js::define_value(thread, *function, "name", js::from_utf8(thread, std::to_string(index)), kReadOnly | kHidden);
    return function;
  }

  Thrown raise(Thread& thread, Value context, wasm::Failure failure, std::string_view message) const override {
    switch (failure) {
      case wasm::Failure::Link: return throw_wasm_error(thread, context, WasmClass::LinkError, message);
      case wasm::Failure::Type: return js::throw_type_error(thread, message);
      case wasm::Failure::Range: return js::throw_range_error(thread, message);
      case wasm::Failure::Trap: break;
    }
    js::Error* error =
        js::Error::create(thread, prototype_in(context, WasmClass::RuntimeError), js::from_utf8(thread, message));
    error->is_trap = true;
    return js::throw_value(thread, error);
  }

  bool is_trap(Thread&, Value error) const override {
    return js::as<js::Error>(error) != nullptr && js::as<js::Error>(error)->is_trap;
  }

  void make_error_a_trap(Thread& thread) const override {
    if (auto* error = js::as<js::Error>(thread.error)) error->is_trap = true;
  }

  Value wrap_exception(Thread& thread, Value context, Userdata& exception) const override {
    return &WasmException::create(thread, prototype_in(context, WasmClass::Exception), exception);
  }

  Userdata* unwrap_exception(Value error) const override {
    WasmException* exception = js::as<WasmException>(error);
    return exception != nullptr ? exception->contents : nullptr;
  }

  void note_growth(wasm::Memory& memory) const override {
    if (auto* buffer = js::as<js::ArrayBuffer>(std::exchange(memory.buffer, Value::nil()))) buffer->detach();
  }

  Value show_memory(Thread& thread, wasm::Memory& memory) const override {
    return js::TypedArray::create(thread, js::ElementKind::Uint8, nullptr, buffer_of(thread, memory), 0, memory.size);
  }
};

constexpr JavaScriptHost kHost;

}  // namespace

constinit const js::ObjectClass WasmHandle::kClass = js::define_class<WasmHandle>("WebAssembly");
constinit const js::ObjectClass WasmException::kClass = js::define_class<WasmException>("WebAssembly.Exception");

wasm::Home javascript_home(Value context) { return {&kHost, context}; }

js::Object* prototype_in(Value context, WasmClass which) {
  return js::as_instance(js::as<js::Array>(context)->get_integer(static_cast<int64_t>(which)));
}

Thrown throw_wasm_error(Thread& thread, Value context, WasmClass which, std::string_view message) {
  return js::throw_value(thread,
                         js::Error::create(thread, prototype_in(context, which), js::from_utf8(thread, message)));
}

js::ArrayBuffer& buffer_of(Thread& thread, wasm::Memory& memory) {
  if (memory.buffer.is_nil())
    memory.buffer = js::ArrayBuffer::borrow(thread, js::intrinsic(thread, js::Intrinsic::ArrayBufferPrototype),
                                            {memory.data, memory.size}, memory.block);
  return *js::as<js::ArrayBuffer>(memory.buffer);
}

WasmHandle& WasmHandle::of(Thread& thread, wasm::Stored& stored, js::Object* prototype) {
  if (stored.handle.is_nil()) {
    auto* handle = js::create<WasmHandle>(
        thread,
        prototype != nullptr ? prototype : prototype_in(stored.home.context, static_cast<WasmClass>(stored.sort)));
    handle->stored = &stored;
    handle->exports.initialize(js::heap_of(thread), Value::nil());
    stored.handle = handle;
  }
  return *js::as<WasmHandle>(stored.handle);
}

WasmException& WasmException::create(Thread& thread, js::Object* prototype, Userdata& contents) {
  auto* exception = js::create<WasmException>(thread, prototype);
  exception->contents = &contents;
  return *exception;
}

}  // namespace weft::polyglot
