// The constructors of generator and async functions, and the prototypes of what those functions make.
#include "vm/js/execution/generators.h"

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/scripts.h"

namespace weft::js {
namespace {

template <FunctionKind kKind>
Result<Value> construct_function(Thread& thread, Arguments arguments) {
  return create_dynamic_function(thread, kKind, arguments);
}

constexpr Native kGeneratorFunction("GeneratorFunction", construct_function<FunctionKind::Generator>, 1);
constexpr Native kAsyncFunction("AsyncFunction", construct_function<FunctionKind::Async>, 1);
constexpr Native kAsyncGeneratorFunction("AsyncGeneratorFunction", construct_function<FunctionKind::AsyncGenerator>, 1);
constexpr Native kAsyncIterator("AsyncIterator.prototype[Symbol.asyncIterator]", return_receiver);

Object& define_function_kind(Thread& thread, Intrinsic id, const Native& native) {
  ClassOptions options{
      .parent = Intrinsic::Function, .is_global = false, .constructor_attributes = kReadOnly | kHidden};
  Object& prototype = *define_constructor(thread, id, native, options).prototype;
  define_to_string_tag(thread, prototype, native.name);
  return prototype;
}

void define_instances(Thread& thread, Object& functions, Object& instances, std::span<const Native> methods,
                      std::string_view tag) {
  define_value(thread, functions, "prototype", &instances, kReadOnly | kHidden);
  define_value(thread, instances, "constructor", &functions, kReadOnly | kHidden);
  define_natives(thread, instances, methods);
  define_to_string_tag(thread, instances, tag);
}

}  // namespace

void install_generators(Thread& thread) {
  define_native(thread, *intrinsic(thread, Intrinsic::AsyncIteratorPrototype), kAsyncIterator);
  define_function_kind(thread, Intrinsic::AsyncFunction, kAsyncFunction);
  define_instances(thread, define_function_kind(thread, Intrinsic::GeneratorFunction, kGeneratorFunction),
                   *define_prototype(thread, Intrinsic::GeneratorPrototype, Intrinsic::IteratorPrototype),
                   kGeneratorMethods, "Generator");
  define_instances(thread, define_function_kind(thread, Intrinsic::AsyncGeneratorFunction, kAsyncGeneratorFunction),
                   *define_prototype(thread, Intrinsic::AsyncGeneratorPrototype, Intrinsic::AsyncIteratorPrototype),
                   kAsyncGeneratorMethods, "AsyncGenerator");
  define_natives(
      thread, *define_prototype(thread, Intrinsic::AsyncFromSyncIteratorPrototype, Intrinsic::AsyncIteratorPrototype),
      kAsyncFromSyncMethods);
}

}  // namespace weft::js
