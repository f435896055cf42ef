#include "vm/js/runtime/errors.h"

#include <fmt/core.h>
#include "vm/js/runtime/modules.h"

#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/array.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/scripts.h"
#include "vm/stack/walker.h"

namespace weft::js {
namespace {

constexpr size_t kMaxQuotedLength = 80;

std::string peek_text(Thread& thread, const Object& object, PropertyKey key) {
  Value value = object.peek(key).value;
  return value.is_string() ? to_utf8(thread, value.as_string()) : "";
}

std::string function_name(Thread& thread, Function& function) {
  function.complete(thread);
  return peek_text(thread, function, names(thread).name);
}

std::string_view running_builtin(Thread& thread) { return StackWalker(thread).frame().name(); }

}  // namespace

constinit const ObjectClass Error::kClass = define_class<Error>("Error");

Error* Error::create(Thread& thread, Object* prototype, String* message, Value above) {
  auto* error = js::create<Error>(thread, prototype);
  attach_stack(thread, *error, above);
  if (message) error->add_own(thread, names(thread).message, message, kHidden);
  return error;
}

Error* Error::create(Thread& thread, Intrinsic type, std::string_view message) {
  return create(thread, intrinsic(thread, prototype_of(type)), from_utf8(thread, message));
}

Thrown throw_value(Thread& thread, Value value) {
  Agent::of(thread).host.note_throw(thread, value);
  return thread.raise(value);
}

Thrown throw_error(Thread& thread, Intrinsic type, std::string_view message) {
  return throw_value(thread, Error::create(thread, type, message));
}

Thrown throw_type_error(Thread& thread, std::string_view message) {
  return throw_error(thread, Intrinsic::TypeError, std::string(message) + hint_for_caller(thread, Slip::NoReceiver));
}

Thrown throw_range_error(Thread& thread, std::string_view message) {
  return throw_error(thread, Intrinsic::RangeError, message);
}

Thrown throw_reference_error(Thread& thread, std::string_view message) {
  return throw_error(thread, Intrinsic::ReferenceError, message);
}

Thrown throw_syntax_error(Thread& thread, std::string_view message) {
  return throw_error(thread, Intrinsic::SyntaxError, message);
}

Thrown throw_syntax_error_at(Thread& thread, std::shared_ptr<const Source> source, int line, int column,
                             std::string_view message) {
  Error* error = Error::create(thread, Intrinsic::SyntaxError, message);
  error->origin = {"", std::move(source), line, column};
  return throw_value(thread, error);
}

Thrown throw_is_not(Thread& thread, Value value, std::string_view expected) {
  return throw_type_error(thread, fmt::format("{} is not {}", describe(thread, value), expected));
}

Thrown throw_incompatible_receiver(Thread& thread, Value receiver) {
  return throw_type_error(thread, fmt::format("Method {} called on incompatible receiver {}", running_builtin(thread),
                                              describe(thread, receiver)));
}

Thrown throw_needs_new(Thread& thread) {
  return throw_type_error(thread, fmt::format("Constructor {} requires 'new'{}", running_builtin(thread),
                                              hint_for_caller(thread, Slip::NoConstruction)));
}

Thrown throw_refused_store(Thread& thread, Value base, PropertyKey key) {
  std::string name = key.describe(thread), holder = describe(thread, base);
  if (!is_object(base))
    return throw_type_error(
        thread, fmt::format("Cannot create property '{}' on {} {}", name, type_of(thread, base)->view(), holder));
  if (Proxy::from(base))
    return throw_type_error(thread, fmt::format("'set' on proxy: trap returned falsish for property '{}'", name));
  if (base.is_instance()) {
    const Object& object = *as_instance(base);
    StoredProperty found = object.peek(key);
    if (found.value.is_accessor())
      return throw_type_error(thread,
                              fmt::format("Cannot set property {} of {} which has only a getter", name, holder));
    if (!(found.attributes & kReadOnly) && !object.can_add(key) && !object.exotic_methods_for(thread, key))
      return throw_type_error(thread, fmt::format("Cannot add property {}, object is not extensible", name));
  }
  return throw_type_error(thread, fmt::format("Cannot assign to read only property '{}' of object '{}'", name, holder));
}

std::string constructor_name(Thread& thread, const Object& object) {
  for (const Object* link = object.prototype(); link; link = link->prototype()) {
    Function* constructor = as<Function>(link->find_own(names(thread).constructor).value);
    if (std::string name = constructor ? function_name(thread, *constructor) : ""; !name.empty()) return name;
  }
  return {};
}

std::string describe_error(Thread& thread, const Object& error) {
  std::string name = peek_text(thread, error, names(thread).name);
  std::string message = peek_text(thread, error, names(thread).message);
  if (name.empty()) name = "Error";
  return message.empty() ? name : name + ": " + message;
}

std::string describe(Thread& thread, Value value) {
  if (value.is_string()) {
    StringView text = view_of(thread, value.as_string());
    return fmt::format("\"{}{}\"", to_utf8(text.slice(0, std::min(text.size(), kMaxQuotedLength))),
                       text.size() > kMaxQuotedLength ? "..." : "");
  }
  if (value.is_symbol()) return to_utf8(thread, describe_symbol(thread, *value.as_symbol()));
  if (is_foreign(value))
    return value.is_function() ? "#<Lua function>" : value.is_object() ? "#<Lua table>" : "#<Lua value>";
  if (!value.is_instance()) return to_utf8_string(thread, value).value();
  if (Function* function = as<Function>(value)) return fmt::format("function {}()", function_name(thread, *function));
  if (as<Array>(value)) return "[object Array]";
  std::string name = constructor_name(thread, *as_instance(value));
  return fmt::format("#<{}>", name.empty() ? "Object" : name);
}

}  // namespace weft::js
