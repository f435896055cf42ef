// #sec-function-objects
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/execution/arguments.h"
#include "vm/js/runtime/scripts.h"

namespace weft::js {
namespace {

Result<Value> construct_function(Thread& thread, Arguments arguments) {
  return create_dynamic_function(thread, FunctionKind::Normal, arguments);
}

Result<Value> apply(Thread& thread, Arguments arguments) {
  TRY(require_callable(thread, arguments.receiver()));
  if (std::optional<std::span<const Slot>> slots = plain_arguments_in(thread, arguments[1]))
    return forward_call(thread, arguments.receiver(), arguments[0], *slots);
  ValueList list = arguments[1].is_nullish() ? ValueList() : TRY(list_from_array_like(thread, arguments[1]));
  return forward_call(thread, arguments.receiver(), arguments[0], list);
}

Result<double> bound_length(Thread& thread, Value target, size_t bound_count) {
  if (!TRY(has_own_property(thread, target, names(thread).length))) return 0.0;
  Value length = TRY(get(thread, target, names(thread).length));
  return length.is_number()
             ? std::max(0.0, TRY(to_integer_or_infinity(thread, length)) - static_cast<double>(bound_count))
             : 0.0;
}

Result<Value> bind(Thread& thread, Arguments arguments) {
  Value target = arguments.receiver();
  if (!is_callable(target)) return throw_type_error(thread, "Bind must be called on a function");
  Function* bound = BoundFunction::create(thread, target, arguments[0], arguments.from(1));
  if (Object* prototype = TRY(get_prototype_of(thread, target)); prototype != bound->prototype())
    bound->set_prototype(thread, prototype);
  bound->put_own(thread, names(thread).length,
                 number_value(TRY(bound_length(thread, target, arguments.from(1).size()))), kReadOnly | kHidden);
  Value name = TRY(get(thread, target, names(thread).name));
  String* full_name = TRY(concatenate(thread, from_utf8(thread, "bound "),
                                      name.is_string() ? name.as_string() : names(thread).empty.name()));
  bound->put_own(thread, names(thread).name, full_name, kReadOnly | kHidden);
  return bound;
}

Result<Value> function_call(Thread& thread, Arguments arguments) {
  return forward_call(thread, arguments.receiver(), arguments[0], arguments.from(1));
}

Result<Value> function_to_string(Thread& thread, Arguments arguments) {
  if (!is_callable(arguments.receiver())) return throw_incompatible_receiver(thread, arguments.receiver());
  std::string name;
  if (Function* function = as<Function>(arguments.receiver())) {
    if (const Native* native = function->native())
      name = std::string(native->prefix()) + (native->prefix().empty() ? "" : " ") + std::string(native->key());
    else if (std::optional<ScriptFunctionInfo> script = describe_script_function(*function))
      return from_utf8(thread, script->text);
  }
  if (name.find_first_of("&+`'") != std::string::npos) name.clear();  // As in `RegExp["$&"]`; the text must parse.
  return from_utf8(thread, "function " + name + "() { [native code] }");
}

Result<Value> has_instance(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(ordinary_has_instance(thread, arguments.receiver(), arguments[0])));
}

// The accessor for `caller` and `arguments`. Old code reads those of sloppy functions, and expects no error.
Result<Value> refuse_restricted(Thread& thread, Arguments arguments) {
  Function* function = as<Function>(arguments.receiver());
  if (function && function->function_kind() == FunctionKind::Normal) {
    if (std::optional<ScriptFunctionInfo> script = describe_script_function(*function); script && !script->is_strict)
      return Value::null();
  }
  return throw_type_error(thread,
                          "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions "
                          "or the arguments objects for calls to them");
}

constexpr Native kConstructor("Function", construct_function, 1);
constexpr Native kMethods[] = {{"Function.prototype.apply", apply, 2, intrinsic_id::kFunctionApply},
                               {"Function.prototype.bind", bind, 1},
                               {"Function.prototype.call", function_call, 1, intrinsic_id::kFunctionCall},
                               {"Function.prototype.toString", function_to_string}};
constexpr Native kHasInstance("Function.prototype[Symbol.hasInstance]", has_instance, 1,
                              intrinsic_id::kFunctionHasInstance);
constexpr Native kThrowTypeError("", refuse_restricted);

}  // namespace

void install_function(Thread& thread) {
  Realm& realm = Realm::of(thread);
  Object& prototype = *define_constructor(thread, Intrinsic::Function, kConstructor).prototype;
  define_natives(thread, prototype, kMethods);
  realm[Intrinsic::FunctionHasInstance] = define_native(thread, prototype, kHasInstance, kConstant);

  Object* thrower = realm[Intrinsic::ThrowTypeError] = Function::create(thread, kThrowTypeError);
  thrower->stop_extensions(thread);
  thrower->restrict_own(thread, kConstant);
  for (const char* name : {"arguments", "caller"})
    define_value(thread, prototype, name, Accessor::create(thread, thrower, thrower), kHidden | kAccessor);
}

}  // namespace weft::js
