// import() and import.meta.
#include "vm/js/execution/operations.h"
#include "vm/js/modules/module.h"

#include "vm/js/runtime/async_context.h"

namespace weft::js {
namespace {

// The request waits for its job in an Array: the referrer, the specifier, then each attribute's key and value.
Result<Value> describe_request(Thread& thread, const Inputs& inputs) {
  if (const std::string& code = inputs.code.description.source->import_refusal; !code.empty()) {
    Error* error = Error::create(thread, Intrinsic::TypeError, "This script was compiled with no loader for import()");
    error->add_own(thread, PropertyKey::from_utf8(thread, "code"), from_utf8(thread, code));
    return throw_value(thread, error);
  }
  Array* parts = Array::create(thread);
  parts->append(thread, from_utf8(thread, inputs.code.description.source->name));
  parts->append(thread, TRY(to_string(thread, inputs[0])));
  if (inputs[1].is_undefined()) return parts;
  if (!is_object(inputs[1])) return throw_type_error(thread, "The second argument of import() must be an object");
  Value attributes = TRY(get(thread, inputs[1], PropertyKey::from_utf8(thread, "with")));
  if (attributes.is_undefined()) return parts;
  if (!is_object(attributes)) return throw_type_error(thread, "The 'with' option of import() must be an object");
  KeyList keys = TRY(enumerable_own_keys(thread, attributes));
  for (PropertyKey key : keys) {
    Value value = TRY(get(thread, attributes, key));
    if (!value.is_string()) return throw_type_error(thread, "Import attribute values must be strings");
    parts->append(thread, key.to_value(thread));
    parts->append(thread, value);
  }
  return parts;
}

Result<Value> give_namespace(Thread&, Arguments arguments) { return arguments.callee().state(0); }

constexpr Native kGiveNamespace("", give_namespace);

Result<Value> start_import(Thread& thread, Promise& promise, Array& parts) {
  auto part = [&](uint32_t index) { return to_utf8(thread, (*parts.elements)[index].get().as_string()); };
  compiler::ModuleRequest request{part(1), {}};
  for (uint32_t i = 2; i < parts.length; i += 2) request.attributes.emplace_back(part(i), part(i + 1));
  Module& module = *TRY(load_request(thread, part(0), request, Intrinsic::TypeError));
  Promise& evaluated = *TRY(run_module(thread, module));
  Function* on_evaluated = Function::create(thread, kGiveNamespace, {module_namespace(thread, module)});
  perform_promise_then(thread, evaluated, on_evaluated, Value::undefined(), {.promise = &promise});
  return &promise;
}

Result<void> run_import_job(Thread& thread, const Job& job) {
  Promise& promise = *as<Promise>(job.first);
  Completion completion = attempt(thread, [&] { return start_import(thread, promise, *as<Array>(job.second)); });
  if (completion.is_abrupt) promise.reject(thread, completion.value);
  return {};
}

}  // namespace

// The specifier, the options. The module runs in a later job, and so never in the midst of another's evaluation.
Result<Value> operations::import_module(Thread& thread, const Inputs& inputs) {
  Promise* promise = Promise::create(thread);
  Completion request = attempt(thread, [&] { return describe_request(thread, inputs); });
  request.is_abrupt ? promise->reject(thread, request.value)
                    : enqueue_job(thread, in_async_context(thread, {run_import_job, promise, request.value, {}}));
  return promise;
}

Result<Value> operations::import_meta(Thread& thread, const Inputs& inputs) {
  const Source* source = inputs.code.description.source.get();
  Module& module = *Modules::of(thread).find(*source);
  if (module.meta == nullptr) {
    module.meta = Object::create(thread, nullptr);
    Agent::of(thread).host.initialize_import_meta(thread, source->name, *module.meta);
  }
  return module.meta;
}

}  // namespace weft::js
