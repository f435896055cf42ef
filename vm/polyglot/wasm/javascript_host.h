// JavaScript as the host of WebAssembly's instances. Here a wasm::Home's context is an Array, one for each realm. It
// holds the prototype of each WasmClass, and then whether modules may be compiled in that realm.
#pragma once

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/wasm/instance.h"

namespace weft::polyglot {

// The first six are in the order of wasm::Stored::Sort.
enum class WasmClass : uint8_t {
  Module,
  Instance,
  Table,
  Memory,
  Global,
  Tag,
  Exception,
  CompileError,
  LinkError,
  RuntimeError
};
inline constexpr size_t kWasmClassCount = static_cast<size_t>(WasmClass::RuntimeError) + 1;

wasm::Home javascript_home(Value context);
js::Object* prototype_in(Value context, WasmClass which);
Thrown throw_wasm_error(Thread& thread, Value context, WasmClass which, std::string_view message);

js::ArrayBuffer& buffer_of(Thread& thread, wasm::Memory& memory);  // The same buffer until the memory grows.

// The JavaScript object that stands for a module, an instance, a table, a memory, a global or a tag.
struct WasmHandle : js::Object {
  static const js::ObjectClass kClass;

  static WasmHandle& of(Thread& thread, wasm::Stored& stored, js::Object* prototype = nullptr);  // There is only one.
  template <class T>
  static T* unwrap(Value value) {
    WasmHandle* handle = js::as<WasmHandle>(value);
    return handle != nullptr ? handle->stored->as<T>() : nullptr;
  }
  void visit_references(gc::Visitor& visitor) {
    visitor.pointer(stored);
    visitor.slot(exports);
  }

  wasm::Stored* stored;
  Slot exports;  // Of an instance.
};

struct WasmException : js::Object {
  static const js::ObjectClass kClass;

  static WasmException& create(Thread& thread, js::Object* prototype, Userdata& contents);
  void visit_references(gc::Visitor& visitor) { visitor.pointer(contents); }

  Userdata* contents;
};

// javascript_classes.cpp: the constructors and methods of Table, Memory, Global, Tag and Exception. Each constructor
// has the context for its state.
struct WasmClassDefinition {
  WasmClass which;
  js::Native constructor;
  std::span<const js::Native> methods = {};
};
std::span<const WasmClassDefinition> wasm_store_classes();
Result<js::Object*> prototype_for_new(Thread& thread, js::Arguments arguments, WasmClass which);

template <class T>
Result<T*> stored_receiver(Thread& thread, js::Arguments arguments) {
  if (T* stored = WasmHandle::unwrap<T>(arguments.receiver())) return stored;
  return js::throw_incompatible_receiver(thread, arguments.receiver());
}

// javascript_api.cpp. The global `WebAssembly` is made when it is first read.
void define_webassembly(Thread& thread, js::Object& global, bool may_compile);
Result<Value> compile_wasm_file(Thread& thread, const std::string& path, std::string bytes);
js::Object* create_webassembly_natives(Thread& thread);  // javascript_natives.cpp

}  // namespace weft::polyglot
