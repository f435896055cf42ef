// What the scripts of vm/node/lib need of WebAssembly. There, wasi.js checks the options and defines proc_exit.
#include "vm/js/runtime/bigint.h"
#include "vm/node/binding.h"
#include "vm/polyglot/wasm/javascript_host.h"
#include "vm/wasm/wasi/system.h"

namespace weft::polyglot {
namespace {

using wasm::wasi::System;

// Its state is the system, and the function's index.
constexpr js::Native kCall("", [](Thread& thread, js::Arguments arguments) -> Result<Value> {
  std::array<uint64_t, System::kMaxArguments> numbers{};
  constexpr int kInvalidArgument = 28;
  for (size_t i = 0; i < std::min(arguments.size(), numbers.size()); i++) {
    if (!arguments[i].is_number() && !arguments[i].is_bigint()) return Value::integer(kInvalidArgument);
    numbers[i] = arguments[i].is_bigint() ? js::bigint_low_bits(arguments[i].as_bigint())
                                          : TRY(js::to_uint32(thread, arguments[i]));
  }
  js::Function& self = arguments.callee();
  return WasmHandle::unwrap<System>(self.state(0))
      ->call(thread, System::functions()[self.state(1).as_integer()], numbers);
});

// Gives the system and its functions. Each folder is two texts: the guest's name for it, and its path.
Result<Value> create_system(Thread& thread, std::vector<std::string> arguments, std::vector<std::string> environment,
                            const std::vector<std::string>& folders, int input, int output, int errors) {
  wasm::wasi::Options options{std::move(arguments), std::move(environment), {}, {input, output, errors}};
  for (size_t i = 0; i + 1 < folders.size(); i += 2) options.folders.push_back({folders[i + 1], folders[i]});
  auto& system = wasm::Stored::create<System>(thread, javascript_home({}));
  if (std::string error = system.open(std::move(options)); !error.empty())
    return js::throw_error(thread, js::Intrinsic::Error, error);
  WasmHandle& handle = WasmHandle::of(thread, system, js::intrinsic(thread, js::Intrinsic::ObjectPrototype));
  js::Object* functions = js::Object::create(thread);
  for (int64_t index = 0; const System::Function& function : System::functions())
    js::define_value(thread, *functions, function.name,
                     js::Function::create(thread, kCall, {&handle, Value::integer(index++)}), kPlain);
  return js::node::array_of(thread, Value(&handle), Value(functions));
}

bool set_memory(Value system, Value memory) {
  return (WasmHandle::unwrap<System>(system)->memory = WasmHandle::unwrap<wasm::Memory>(memory)) != nullptr;
}

Result<Value> bytes_of_module(Thread& thread, Value value) {
  auto* stored = WasmHandle::unwrap<wasm::StoredModule>(value);
  if (stored == nullptr) return Value::undefined();
  return TRY(js::node::create_array_buffer(thread, stored->module->bytes));
}

constexpr js::Native kNatives[] = {{"bytesOfModule", js::node::bound<bytes_of_module>},
                                   {"createSystem", js::node::bound<create_system>},
                                   {"setMemory", js::node::bound<set_memory>}};

}  // namespace

js::Object* create_webassembly_natives(Thread& thread) {
  js::Object* natives = js::Object::create(thread, nullptr);
  js::define_natives(thread, *natives, kNatives);
  return natives;
}

}  // namespace weft::polyglot
