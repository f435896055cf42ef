// #sec-error-objects, with V8's `captureStackTrace` and `stackTraceLimit`.
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/call_sites.h"
#include "vm/js/builtins/lazy_property.h"

namespace weft::js {
namespace {

constexpr int64_t kDefaultTraceLimit = 10;

Result<Error*> create_error(Thread& thread, Intrinsic type, Arguments arguments, size_t message_index) {
  Object* new_target = arguments.new_target();
  Object* prototype = TRY(prototype_from_constructor(thread, new_target, prototype_of(type)));
  Value message = arguments[message_index], options = arguments[message_index + 1];
  Value above = new_target ? new_target : &arguments.callee();
  Error* error =
      Error::create(thread, prototype, message.is_undefined() ? nullptr : TRY(to_string(thread, message)), above);
  PropertyKey cause = names(thread).cause;
  if (is_object(options) && TRY(has_property(thread, options, cause)))
    error->add_own(thread, cause, TRY(get(thread, options, cause)), kHidden);
  return error;
}

template <Intrinsic kType>
Result<Value> construct_error(Thread& thread, Arguments arguments) {
  return TRY(create_error(thread, kType, arguments, 0));
}

Result<Value> construct_aggregate_error(Thread& thread, Arguments arguments) {
  Error* error = TRY(create_error(thread, Intrinsic::AggregateError, arguments, 1));
  ValueList errors = TRY(iterator_to_list(thread, TRY(get_iterator(thread, arguments[0]))));
  error->add_own(thread, names(thread).errors, Array::create(thread, errors), kHidden);
  return error;
}

Result<Value> construct_suppressed_error(Thread& thread, Arguments arguments) {
  Object* new_target = arguments.new_target();
  Object* prototype = TRY(prototype_from_constructor(thread, new_target, Intrinsic::SuppressedErrorPrototype));
  String* message = arguments[2].is_undefined() ? nullptr : TRY(to_string(thread, arguments[2]));
  Error* error = Error::create(thread, prototype, message, new_target ? new_target : &arguments.callee());
  define_value(thread, *error, "error", arguments[0]);
  define_value(thread, *error, "suppressed", arguments[1]);
  return error;
}

Result<Value> is_error(Thread&, Arguments arguments) { return Value::boolean(as<Error>(arguments[0]) != nullptr); }

Result<String*> text_or(Thread& thread, Value error, PropertyKey key, std::string_view fallback) {
  Value value = TRY(get(thread, error, key));
  return value.is_undefined() ? make_string(thread, fallback) : to_string(thread, value);
}

Result<Value> error_to_string(Thread& thread, Arguments arguments) {
  Value self = arguments.receiver();
  if (!is_object(self)) return throw_incompatible_receiver(thread, self);
  return TRY(error_text(thread, self));
}

Result<Value> capture_stack_trace(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_instance()) return throw_is_not(thread, arguments[0], "an object");
  TRY(define_property_or_throw(thread, arguments[0], names(thread).stack,
                               PropertyDescriptor::of(Value::undefined(), kHidden)));
  Value above = is_callable(arguments[1]) ? arguments[1] : &arguments.callee();
  attach_stack(thread, *as_instance(arguments[0]), above);
  return Value::undefined();
}

struct ErrorType {
  Intrinsic id;
  Native constructor;
};

constexpr ErrorType kTypes[] = {
    {Intrinsic::Error, {"Error", construct_error<Intrinsic::Error>, 1}},
    {Intrinsic::EvalError, {"EvalError", construct_error<Intrinsic::EvalError>, 1}},
    {Intrinsic::RangeError, {"RangeError", construct_error<Intrinsic::RangeError>, 1}},
    {Intrinsic::ReferenceError, {"ReferenceError", construct_error<Intrinsic::ReferenceError>, 1}},
    {Intrinsic::SyntaxError, {"SyntaxError", construct_error<Intrinsic::SyntaxError>, 1}},
    {Intrinsic::TypeError, {"TypeError", construct_error<Intrinsic::TypeError>, 1}},
    {Intrinsic::URIError, {"URIError", construct_error<Intrinsic::URIError>, 1}},
    {Intrinsic::AggregateError, {"AggregateError", construct_aggregate_error, 2}},
};
constexpr Native kToString("Error.prototype.toString", error_to_string);
constexpr Native kSuppressedError("SuppressedError", construct_suppressed_error, 3);
constexpr Native kFunctions[] = {{"Error.captureStackTrace", capture_stack_trace, 2}, {"Error.isError", is_error, 1}};

void define_error_type(Thread& thread, Intrinsic id, const Native& native, bool is_global) {
  ClassOptions options{.parent = id == Intrinsic::Error ? Intrinsic::Object : Intrinsic::Error, .is_global = is_global};
  Object& prototype = *define_constructor(thread, id, native, options).prototype;
  define_value(thread, prototype, "name", make_string(thread, native.key()));
  define_value(thread, prototype, "message", names(thread).empty.name());
}

}  // namespace

Result<String*> error_text(Thread& thread, Value error) {
  String* name = TRY(text_or(thread, error, names(thread).name, "Error"));
  String* message = TRY(text_or(thread, error, names(thread).message, ""));
  StringBuilder text(thread);
  text.append(name);
  if (name->length > 0 && message->length > 0) text.append(": ");
  text.append(message);
  return text.finish();
}

void install_suppressed_error(Thread& thread) {
  define_error_type(thread, Intrinsic::SuppressedError, kSuppressedError, false);
}

void install_errors(Thread& thread) {
  for (const auto& [id, native] : kTypes) define_error_type(thread, id, native, true);
  define_native(thread, *intrinsic(thread, Intrinsic::ErrorPrototype), kToString);
  define_natives(thread, *intrinsic(thread, Intrinsic::Error), kFunctions);
  define_value(thread, *intrinsic(thread, Intrinsic::Error), "stackTraceLimit", Value::integer(kDefaultTraceLimit),
               kPlain);
}

}  // namespace weft::js
