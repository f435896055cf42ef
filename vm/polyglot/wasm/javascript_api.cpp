// The global WebAssembly, with its modules, instances and errors. https://webassembly.github.io/spec/js-api/
#include <fmt/core.h>

#include "vm/js/builtins/lazy_property.h"
#include "vm/node/binding.h"
#include "vm/node/host.h"
#include "vm/polyglot/wasm/javascript_host.h"

namespace weft::polyglot {
namespace {

using js::Arguments;
using js::Native;
using js::PropertyKey;

Value context_of(Arguments arguments) { return arguments.callee().state(0); }
PropertyKey key(Thread& thread, std::string_view name) { return PropertyKey::from_utf8(thread, name); }

Value record_of(Thread& thread, std::initializer_list<std::pair<std::string_view, Value>> members) {
  js::Object* record = js::Object::create(thread);
  for (const auto& [name, value] : members) js::define_value(thread, *record, name, value, kPlain);
  return record;
}

Result<std::string> copy_bytes(Thread& thread, Value source) {
  js::node::Bytes bytes;
  if (js::node::bytes_of(source, bytes) == nullptr)
    return js::throw_is_not(thread, source, "an ArrayBuffer or a view of one");
  return std::string(bytes.begin(), bytes.end());
}

Result<wasm::StoredModule*> compile_bytes(Thread& thread, Value context, std::string bytes,
                                          const std::string& path = {}) {
  if (js::as<js::Array>(context)->get_integer(kWasmClassCount).is_nil_or_false())
    return throw_wasm_error(thread, context, WasmClass::CompileError, "Wasm code generation disallowed by embedder");
  auto [module, error] = wasm::Module::compile(std::move(bytes), path);
  if (!module)
    return throw_wasm_error(thread, context, WasmClass::CompileError,
                            fmt::format("Cannot compile {}: {}", path.empty() ? "the module" : path, error));
  return &wasm::StoredModule::create(thread, javascript_home(context), module);
}

Result<wasm::StoredModule*> to_module(Thread& thread, Value value) {
  if (auto* module = WasmHandle::unwrap<wasm::StoredModule>(value)) return module;
  return js::throw_is_not(thread, value, "a WebAssembly.Module");
}

Result<Value> construct_module(Thread& thread, Arguments arguments) {
  js::Object* prototype = TRY(prototype_for_new(thread, arguments, WasmClass::Module));
  return &WasmHandle::of(
      thread, *TRY(compile_bytes(thread, context_of(arguments), TRY(copy_bytes(thread, arguments[0])))), prototype);
}

Result<Value> list_imports(Thread& thread, Arguments arguments) {
  js::Array* list = js::Array::create(thread);
  for (const wasm::Import& entry : TRY(to_module(thread, arguments[0]))->module->imports) {
    list->append(thread, record_of(thread, {{"module", js::from_utf8(thread, entry.module)},
                                            {"name", js::from_utf8(thread, entry.name)},
                                            {"kind", js::from_utf8(thread, name_of(entry.kind))}}));
  }
  return list;
}

Result<Value> list_exports(Thread& thread, Arguments arguments) {
  js::Array* list = js::Array::create(thread);
  for (const wasm::Export& entry : TRY(to_module(thread, arguments[0]))->module->exports)
    list->append(thread, record_of(thread, {{"name", js::from_utf8(thread, entry.name)},
                                            {"kind", js::from_utf8(thread, name_of(entry.kind))}}));
  return list;
}

Result<Value> list_custom_sections(Thread& thread, Arguments arguments) {
  const wasm::Module& module = *TRY(to_module(thread, arguments[0]))->module;
  if (arguments[1].is_undefined()) return js::throw_type_error(thread, "The name of a section is needed");
  std::string wanted = TRY(js::to_utf8_string(thread, arguments[1]));
  js::Array* list = js::Array::create(thread);
  for (auto [name, bytes] : module.custom_sections)
    if (name == wanted) list->append(thread, TRY(js::node::create_array_buffer(thread, bytes)));
  return list;
}

// An imported global may be given as a bare value, but that value must already have the global's type.
bool suits_global(Value value, wasm::ValueType type) {
  if (type == wasm::ValueType::FuncRef) return value.is_null() || value.is_callable_instance();
  return type == wasm::ValueType::I64 ? value.is_bigint()
         : is_number(type)            ? value.is_number()
                                      : type == wasm::ValueType::ExternRef;
}

Result<wasm::External> find_import(Thread& thread, Value imports, const wasm::Module& module,
                                   const wasm::Import& import) {
  if (imports.is_undefined())
    return js::throw_type_error(thread, "The module has imports, so an object with them is needed");
  Value holder = TRY(js::get(thread, imports, key(thread, import.module)));
  if (!js::is_object(holder))
    return js::throw_type_error(thread, fmt::format(R"(import "{}" "{}": "{}" is not an object among the imports)",
                                                    import.module, import.name, import.module));
  Value value = TRY(js::get(thread, holder, key(thread, import.name)));
  WasmHandle* handle = js::as<WasmHandle>(value);
  if (import.kind != wasm::ExternalKind::Global || WasmHandle::unwrap<wasm::Global>(value) != nullptr)
    return wasm::External{value, handle != nullptr ? handle->stored : nullptr};
  return wasm::External{suits_global(value, module.globals[import.index].type.type) ? value : Value::absent()};
}

Result<Value> instantiate_module(Thread& thread, Value context, wasm::StoredModule& stored, Value imports,
                                 js::Object* prototype = nullptr) {
  if (!imports.is_undefined()) TRY(js::require_object(thread, imports));
  const wasm::Module& module = *stored.module;
  auto resolve = [&](const wasm::Import& import) { return find_import(thread, imports, module, import); };
  wasm::ModuleInstance& instance =
      *TRY(wasm::ModuleInstance::create(thread, javascript_home(context), stored, resolve));
  js::Object* exports = js::Object::create(thread, nullptr);
  for (const wasm::Export& entry : module.exports) {
    wasm::External external = instance.exported(thread, entry);
    exports->put_own(thread, key(thread, entry.name),
                     external.stored != nullptr ? &WasmHandle::of(thread, *external.stored) : external.value);
  }
  TRY(js::set_integrity_level(thread, exports, js::IntegrityLevel::Frozen));
  WasmHandle& handle = WasmHandle::of(thread, instance, prototype);
  handle.exports.set(js::heap_of(thread), handle, exports);
  return &handle;
}

Result<Value> construct_instance(Thread& thread, Arguments arguments) {
  js::Object* prototype = TRY(prototype_for_new(thread, arguments, WasmClass::Instance));
  return instantiate_module(thread, context_of(arguments), *TRY(to_module(thread, arguments[0])), arguments[1],
                            prototype);
}

Result<Value> instance_exports(Thread& thread, Arguments arguments) {
  return WasmHandle::of(thread, *TRY(stored_receiver<wasm::ModuleInstance>(thread, arguments))).exports.get();
}

Result<Value> validate(Thread& thread, Arguments arguments) {
  return Value::boolean(wasm::Module::compile(TRY(copy_bytes(thread, arguments[0]))).module != nullptr);
}

template <class Body>
Result<Value> promise_of(Thread& thread, Body body) {
  js::Completion outcome = js::attempt(thread, body);
  if (thread.skips_handlers()) return thread.raise_unhandled(outcome.value);
  js::Promise* promise = js::Promise::create(thread);
  outcome.is_abrupt ? promise->reject(thread, outcome.value) : promise->resolve(thread, outcome.value);
  return promise;
}

Result<Value> compile(Thread& thread, Arguments arguments) {
  return promise_of(thread, [&]() -> Result<Value> {
    return &WasmHandle::of(thread,
                           *TRY(compile_bytes(thread, context_of(arguments), TRY(copy_bytes(thread, arguments[0])))));
  });
}

// Its state is the context, and the imports.
constexpr Native kInstantiateCompiled("", [](Thread& thread, Arguments arguments) -> Result<Value> {
  Value instance = TRY(instantiate_module(thread, context_of(arguments), *TRY(to_module(thread, arguments[0])),
                                          arguments.callee().state(1)));
  return record_of(thread, {{"module", arguments[0]}, {"instance", instance}});
});

Result<Value> instantiate(Thread& thread, Arguments arguments) {
  if (auto* module = WasmHandle::unwrap<wasm::StoredModule>(arguments[0]))
    return promise_of(thread, [&] { return instantiate_module(thread, context_of(arguments), *module, arguments[1]); });
  js::Promise& compiled = *js::as<js::Promise>(TRY(compile(thread, arguments)));
  js::PromiseCapability result{js::Promise::create(thread)};
  js::perform_promise_then(thread, compiled,
                           js::Function::create(thread, kInstantiateCompiled, {context_of(arguments), arguments[1]}),
                           Value::undefined(), result);
  return result.promise;
}

constexpr Native kCompile("WebAssembly.compile", compile, 1), kInstantiate("WebAssembly.instantiate", instantiate, 1);

template <const Native& kStep>
Result<Value> from_response(Thread& thread, Arguments arguments) {
  return js::node::call_script(
      thread, "internal/webassembly", "fromResponse",
      {arguments[0], js::Function::create(thread, kStep, {context_of(arguments)}), arguments[1]});
}

template <WasmClass kWhich>
Result<Value> construct_error(Thread& thread, Arguments arguments) {
  js::Object* prototype = arguments.new_target() != nullptr ? TRY(prototype_for_new(thread, arguments, kWhich))
                                                            : prototype_in(context_of(arguments), kWhich);
  js::Error* error = js::Error::create(thread, prototype,
                                       arguments[0].is_undefined() ? nullptr : TRY(js::to_string(thread, arguments[0])),
                                       &arguments.callee());
  if (PropertyKey cause = key(thread, "cause");
      js::is_object(arguments[1]) && TRY(js::has_property(thread, arguments[1], cause)))
    error->put_own(thread, cause, TRY(js::get(thread, arguments[1], cause)), kHidden);
  return error;
}

constexpr Native kFunctions[] = {kCompile,
                                 {"WebAssembly.validate", validate, 1},
                                 kInstantiate,
                                 {"WebAssembly.compileStreaming", from_response<kCompile>, 1},
                                 {"WebAssembly.instantiateStreaming", from_response<kInstantiate>, 1}};
constexpr Native kModuleFunctions[] = {{"WebAssembly.Module.imports", list_imports, 1},
                                       {"WebAssembly.Module.exports", list_exports, 1},
                                       {"WebAssembly.Module.customSections", list_custom_sections, 2}};
constexpr Native kInstanceMethods[] = {{"get WebAssembly.Instance.prototype.exports", instance_exports}};

constexpr WasmClassDefinition kFirstClasses[] = {
    {WasmClass::Module, {"WebAssembly.Module", construct_module, 1}},
    {WasmClass::Instance, {"WebAssembly.Instance", construct_instance, 1}, kInstanceMethods}};
constexpr WasmClassDefinition kErrorClasses[] = {
    {WasmClass::CompileError, {"WebAssembly.CompileError", construct_error<WasmClass::CompileError>, 1}},
    {WasmClass::LinkError, {"WebAssembly.LinkError", construct_error<WasmClass::LinkError>, 1}},
    {WasmClass::RuntimeError, {"WebAssembly.RuntimeError", construct_error<WasmClass::RuntimeError>, 1}}};

void define_wasm_class(Thread& thread, js::Object& holder, js::Array& context, const WasmClassDefinition& definition) {
  bool is_error = definition.which >= WasmClass::CompileError;
  js::Object* prototype = js::Object::create(
      thread, js::intrinsic(thread, is_error ? js::Intrinsic::ErrorPrototype : js::Intrinsic::ObjectPrototype));
  js::Function* constructor =
      js::Function::create(thread, definition.constructor, {&context}, js::FunctionKind::Constructor);
  constructor->complete(thread);
  js::define_value(thread, *constructor, "prototype", prototype, js::kConstant);
  js::define_value(thread, *prototype, "constructor", constructor);
  for (const Native& method : definition.methods) js::define_native(thread, *prototype, method, kPlain);
  if (is_error) {
    constructor->set_prototype(thread, js::intrinsic(thread, js::Intrinsic::Error));
    js::define_value(thread, *prototype, "name", js::from_utf8(thread, definition.constructor.key()));
    js::define_value(thread, *prototype, "message", js::from_utf8(thread, ""));
  } else {
    js::define_to_string_tag(thread, *prototype, definition.constructor.name);
  }
  if (definition.which == WasmClass::Module)
    for (const Native& function : kModuleFunctions) js::define_native(thread, *constructor, function, kPlain);
  js::define_value(thread, holder, definition.constructor.key(), constructor);
  WEFT_ASSERT(context.length == static_cast<size_t>(definition.which));
  context.append(thread, prototype);
}

Result<Value> host_error_tag(Thread& thread, Arguments arguments) {
  js::Function& self = arguments.callee();
  if (self.state(1).is_undefined()) {
    auto& tag = wasm::ExceptionTag::create(thread, javascript_home(context_of(arguments)),
                                           wasm::Signature::of({wasm::ValueType::ExternRef}, {}));
    tag.is_for_host_errors = true;
    self.set_state(thread, 1, &WasmHandle::of(thread, tag));
  }
  return self.state(1);
}

constexpr Native kHostErrorTag("get WebAssembly.JSTag", host_error_tag);

Value create_namespace(Thread& thread, js::Array& context, Value may_compile) {
  js::Object* holder = js::Object::create(thread);
  js::define_to_string_tag(thread, *holder, "WebAssembly");
  for (const Native& function : kFunctions)
    js::define_value(thread, *holder, function.key(), js::Function::create(thread, function, {&context}), kPlain);
  for (auto classes : {std::span<const WasmClassDefinition>(kFirstClasses), wasm_store_classes(),
                       std::span<const WasmClassDefinition>(kErrorClasses)})
    for (const WasmClassDefinition& definition : classes) define_wasm_class(thread, *holder, context, definition);
  context.append(thread, may_compile);
  // A getter, so that merely to look at the namespace does not add a language to the runtime.
  js::Function* getter = js::Function::create(thread, kHostErrorTag, {&context, Value::undefined()});
  js::define_value(thread, *holder, "JSTag", Accessor::create(thread, getter, Value::undefined()), kHidden | kAccessor);
  return holder;
}

enum LazyState : uint8_t { kContext, kGlobal, kMayCompile, kNamespace };

Value namespace_in(Thread& thread, js::Function& settle) {
  if (settle.state(kNamespace).is_undefined())
    settle.set_state(thread, kNamespace,
                     create_namespace(thread, *js::as<js::Array>(settle.state(kContext)), settle.state(kMayCompile)));
  return settle.state(kNamespace);
}

// Both the getter and the setter.
constexpr Native kSettle(js::kLazyAccessorName, [](Thread& thread, Arguments arguments) -> Result<Value> {
  js::Function& self = arguments.callee();
  Value value = arguments.size() > 0 ? arguments[0] : namespace_in(thread, self);
  js::Object& global = *js::as_instance(self.state(kGlobal));
  Value present = global.find_own(key(thread, "WebAssembly")).value;
  if (present.is_accessor() && js::as<js::Function>(present.as_accessor()->getter) == &self)
    TRY(js::define_own_property(thread, &global, key(thread, "WebAssembly"), {.value = value, .writable = true}));
  return value;
});

}  // namespace

void define_webassembly(Thread& thread, js::Object& global, bool may_compile) {
  js::Function* settle = js::Function::create(
      thread, kSettle, {js::Array::create(thread), &global, Value::boolean(may_compile), Value::undefined()});
  js::define_value(thread, global, "WebAssembly", Accessor::create(thread, settle, settle), kHidden | kAccessor);
}

Result<Value> compile_wasm_file(Thread& thread, const std::string& path, std::string bytes) {
  js::Function& settle =
      *js::as<js::Function>(js::node::Host::of(thread).loader.core.first_global("WebAssembly").as_accessor()->getter);
  namespace_in(thread, settle);
  return &WasmHandle::of(thread, *TRY(compile_bytes(thread, settle.state(kContext), std::move(bytes), path)));
}

}  // namespace weft::polyglot
