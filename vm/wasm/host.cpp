#include "vm/wasm/host.h"

#include <fmt/core.h>

#include "vm/wasm/instance.h"

namespace weft::wasm {
namespace {

Thrown refuse(Thread& thread, const Home& home, ValueType type) {
  return home.raise(thread, Failure::Type, fmt::format("a {} cannot be passed to or from WebAssembly", name_of(type)));
}

}  // namespace

Result<Value> Home::to_wasm(Thread& thread, Value value, ValueType type) const {
  if (!can_cross(type)) return refuse(thread, *this, type);
  if (type != ValueType::FuncRef) return host->to_wasm(thread, value, type);
  if (Function* function = FunctionInfo::exported_by(*host, value)) return function;
  if (TRY(host->to_wasm(thread, value, ValueType::ExternRef)).is_nil()) return Value::nil();
  return raise(thread, Failure::Type, "a funcref must be null, or a function that WebAssembly has exported");
}

Result<Value> Home::from_wasm(Thread& thread, Value value, ValueType type) const {
  if (!can_cross(type)) return refuse(thread, *this, type);
  if (type != ValueType::FuncRef) return host->from_wasm(thread, value, type);
  return FunctionInfo::of_funcref(value) != nullptr ? adapt_export(thread, *value.as_function())
                                                    : host->from_wasm(thread, Value::nil(), ValueType::ExternRef);
}

const weft::Language& host_language(Thread& thread) {
  ModuleInstance* instance = ModuleInstance::innermost(thread);
  return instance != nullptr ? instance->home.host->traits.language : thread.runtime->default_language();
}

}  // namespace weft::wasm
