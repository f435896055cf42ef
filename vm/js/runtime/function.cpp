#include "vm/js/runtime/function.h"

#include "vm/bytecode/code.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/scripts.h"
#include "vm/stack/scanned_call.h"
#include "vm/stack/walker.h"

namespace weft::js {
namespace {

constexpr Attributes kNameAttributes = kReadOnly | kHidden;

Value completed(Thread& thread, Value self) {
  as<Function>(self)->complete(thread);
  return self;
}

// Looking for another name, such as `call`, leaves the function lazy.
bool is_made_lazily(Thread& thread, PropertyKey key) {
  const Names& known = names(thread);
  return key == known.length || key == known.name || key == known.prototype;
}

constexpr InternalMethods kLazyMethods{
    .is_exotic_key = is_made_lazily,
    .get_own_property = [](Thread& thread, Value self,
                           PropertyKey key) { return ordinary_get_own_property(thread, completed(thread, self), key); },
    .define_own_property =
        [](Thread& thread, Value self, PropertyKey key, const PropertyDescriptor& descriptor) {
          return ordinary_define_own_property(thread, completed(thread, self), key, descriptor);
        },
    .own_keys = [](Thread& thread, Value self) { return ordinary_own_keys(thread, completed(thread, self)); }};

bool is_sloppy(Function* function) {
  if (!function || function->function_kind() != FunctionKind::Normal) return false;
  std::optional<ScriptFunctionInfo> script = describe_script_function(*function);
  return script && !script->is_strict;
}

// The caller of the function's latest call that is still running. Only a sloppy function is ever revealed.
Value caller_of(Thread& thread, Function& function) {
  StackWalker walker(thread);
  auto is_its_frame = [&](Frame& frame) {
    return frame.code() == function.body.executable && &frame.function() == &function.body;
  };
  while (!walker.done() && !is_its_frame(walker.frame())) walker.advance();
  if (!walker.done()) walker.advance();
  while (!walker.done() && walker.frame().code() == nullptr) walker.advance();
  if (walker.done() || !walker.frame().function().is_embedded()) return Value::null();
  auto* caller = static_cast<Function*>(walker.frame().function().owner());
  return is_sloppy(caller) ? caller : Value::null();
}

// The standard gives Function.prototype one getter for both `caller` and `arguments`, which cannot tell them apart.
constexpr InternalMethods kPrototypeMethods{
    .is_exotic_key =
        [](Thread&, PropertyKey key) {
          return !key.is_index() && !key.is_symbol() && !key.name()->is_wide() && key.name()->view() == "caller";
        },
    .get = [](Thread& thread, Value self, PropertyKey key, Value receiver) -> Result<Value> {
      Value value = TRY(ordinary_get(thread, self, key, receiver));
      return value.is_null() && is_sloppy(as<Function>(receiver)) ? caller_of(thread, *as<Function>(receiver)) : value;
    }};
constexpr ObjectClass kPrototypeClass{"Function", &kPrototypeMethods};

String* prefixed(Thread& thread, std::string_view prefix, String* name) {
  if (prefix.empty()) return name;
  StringBuilder builder(thread);
  builder.append(prefix);
  builder.append_unit(' ');
  builder.append(name);
  return builder.is_too_long() ? name : builder.finish().value();
}

Object* default_prototype_for(Thread& thread, Function& function) {
  Realm& realm = Realm::of(thread, function.body);
  switch (function.function_kind()) {
    case FunctionKind::Generator: return Object::create(thread, realm[Intrinsic::GeneratorPrototype], 0);
    case FunctionKind::AsyncGenerator: return Object::create(thread, realm[Intrinsic::AsyncGeneratorPrototype], 0);
    case FunctionKind::Normal: break;
    default: return nullptr;
  }
  Object* prototype = Object::with_shape(thread, realm.object_shape);
  prototype->add_own(thread, names(thread).constructor, &function, kHidden);
  return prototype;
}

Value value_of(Value value) { return value; }
Value value_of(Slot slot) { return slot.get(); }

template <class Argument>
WEFT_INLINE Result<Value*> lay_out_call(Thread& thread, Value receiver, std::span<const Argument> arguments,
                                        std::span<const Slot> leading = {}) {
  Value* call_base = thread.first_free_slot();
  if (size_t count = leading.size() + arguments.size(); count > Thread::kSpareSlots)
    TRY(thread.check_stack(call_base + count));
  Value* next = call_base + kHeaderSlots;
  *next = receiver;
  for (Slot argument : leading) *++next = argument.get();
  for (const Argument& argument : arguments) *++next = value_of(argument);
  return call_base;
}

template <class Argument>
Result<Value> call_unscanned(Thread& thread, Value callee, Value receiver, std::span<const Argument> arguments,
                             std::span<const Slot> leading = {}) {
  Function* function = as<Function>(callee);
  if (!function) TRY(require_callable(thread, callee));
  Value* call_base = TRY(lay_out_call(thread, receiver, arguments, leading));
  auto count = static_cast<uint32_t>(leading.size() + arguments.size() + 1);
  if (function) return TRY(call_from_top(thread, function->body, call_base, count));
  *call_base = callee;
  return TRY(call_foreign(thread, call_base, count));
}

Result<Value> call_bound(Thread& thread, Arguments arguments) {
  Function& self = arguments.callee();
  Value target = self.state(BoundFunction::kTarget), receiver = self.state(BoundFunction::kReceiver);
  if (Object* new_target = arguments.new_target())
    receiver = Value::new_target(new_target == &self ? as_instance(target) : new_target);
  Array* bound = as<Array>(self.state(BoundFunction::kArguments));
  return call_unscanned(thread, target, receiver, arguments.from(0), bound ? bound->slots() : std::span<Slot>());
}

constexpr Native kBound("", call_bound, 0, intrinsic_id::kBoundFunction);

// An empty built-in. Calling it polls, as entering any built-in does.
constexpr Native kPoll("", [](Thread&, Arguments) -> Result<Value> { return Value::undefined(); });

}  // namespace

constinit const ObjectClass Function::kClass{"Function"};
constinit const ObjectClass Function::kLazyClass{"Function", &kLazyMethods};
constinit const Native BoundFunction::kBodies[] = {kBound, kBound, kBound, kBound, kBound};

Returned Native::run(Thread& thread, weft::Arguments arguments) {
  const auto& native = static_cast<const Native&>(*arguments.callee().executable);
  return native.body(thread, {arguments.from(0).data(), arguments.size()});
}

std::string_view Native::prefix() const {
  std::string_view full = name;
  return full.starts_with("get ") || full.starts_with("set ") ? full.substr(0, 3) : "";
}

std::string_view Native::key() const {
  std::string_view full = name;
  return full.substr(full.ends_with(']') ? full.rfind('[') : full.find_last_of(". ") + 1);
}

Function* Function::create(Thread& thread, const Executable* executable, FunctionKind kind, size_t capture_count) {
  constexpr Intrinsic kPrototypes[] = {Intrinsic::FunctionPrototype, Intrinsic::GeneratorFunctionPrototype,
                                       Intrinsic::AsyncFunctionPrototype, Intrinsic::AsyncGeneratorFunctionPrototype};
  Realm& realm = Realm::of(thread);
  size_t family = kind == FunctionKind::Constructor ? 0 : static_cast<size_t>(kind) / 2;
  Shape*& shape = realm.function_shapes[family];
  if (!shape) shape = empty_shape(thread, kLazyClass, realm[kPrototypes[family]]);
  bool holds_realm = !realm.is_main() && !executable->is_script();
  void* cell = allocate_cell(thread, bytes_for(capture_count + holds_realm));
  Function* function = initialize(cell, shape, executable, kind, capture_count);
  if (holds_realm) function->body.set_own_realm(realm);
  return function;
}

Function* Function::create(Thread& thread, const Native& native, std::initializer_list<Value> state,
                           FunctionKind kind) {
  Function* function = create(thread, &native, kind, state.size());
  Box** box = function->body.captures();
  for (Value value : state) *box++ = Box::create(*thread.runtime, value);
  return function;
}

void Function::set_state(Thread& thread, size_t index, Value value) {
  body.captures()[index]->set(*thread.runtime, value);
}

void Function::complete(Thread& thread) {
  if (&object_class() != &kLazyClass) return;
  set_class(thread, this == intrinsic(thread, Intrinsic::FunctionPrototype) ? kPrototypeClass : kClass);
  const Native* builtin = native();
  ScriptFunctionInfo info = builtin ? ScriptFunctionInfo{.name = builtin->key(), .length = builtin->length}
                                    : describe_script_function(*this).value_or(ScriptFunctionInfo{});
  add_own(thread, names(thread).length, index_value(info.length), kNameAttributes);
  add_own(thread, names(thread).name, prefixed(thread, builtin ? builtin->prefix() : "", from_utf8(thread, info.name)),
          kNameAttributes);
  if (Object* prototype = default_prototype_for(thread, *this))
    add_own(thread, names(thread).prototype, prototype, kHidden | kPermanent);
}

void Function::set_name(Thread& thread, PropertyKey key, std::string_view prefix) {
  String* name = key.is_symbol() ? key.symbol()->description : key.to_value(thread).as_string();
  if (!name) {
    name = names(thread).empty.name();
  } else if (key.is_symbol() && !key.is_private()) {
    name = from_utf8(thread, '[' + to_utf8(view_of(thread, name), LoneSurrogates::Encode) + ']');
  }
  put_own(thread, names(thread).name, prefixed(thread, prefix, name), kNameAttributes);
}

Function* BoundFunction::create(Thread& thread, Value target, Value receiver, std::span<const Value> arguments) {
  Value bound = arguments.empty() ? Value::undefined() : Array::create(thread, arguments);
  return Function::create(thread, kBodies[std::min(arguments.size(), kManyArguments)], {target, receiver, bound},
                          is_constructor(target) ? FunctionKind::Constructor : FunctionKind::Method);
}

Function* BoundFunction::from(Value value) {
  Function* function = as<Function>(value);
  const Native* native = function ? function->native() : nullptr;
  return native && native->body == call_bound ? function : nullptr;
}

Result<Value> call(Thread& thread, Value callee, Value receiver, std::span<const Value> arguments) {
  Value* call_base = TRY(lay_out_call(thread, receiver, arguments));
  auto count = static_cast<uint32_t>(arguments.size() + 1);
  if (Function* function = as<Function>(callee)) [[likely]]
    return TRY(call_scanned(thread, function->body, call_base, count));
  TRY(require_callable(thread, callee));
  *call_base = callee;
  return TRY(scanned(thread, [&] { return call_foreign(thread, call_base, count); }));
}

Result<Value> forward_call(Thread& thread, Value callee, Value receiver, std::span<const Value> arguments) {
  return call_unscanned(thread, callee, receiver, arguments);
}

Result<Value> forward_call(Thread& thread, Value callee, Value receiver, std::span<const Slot> arguments) {
  return call_unscanned(thread, callee, receiver, arguments);
}

Result<Value> construct(Thread& thread, Value constructor, std::span<const Value> arguments, Object* new_target) {
  if (has_call_handler(thread, constructor)) return call(thread, constructor, Value::undefined(), arguments);
  if (!is_constructor(constructor)) return throw_is_not(thread, constructor, "a constructor");
  return call(thread, constructor, Value::new_target(new_target ? new_target : as_instance(constructor)), arguments);
}

Result<Value> invoke(Thread& thread, Value receiver, PropertyKey method, std::initializer_list<Value> arguments) {
  return call(thread, TRY(get(thread, receiver, method)), receiver, arguments);
}

Result<void> check_stack(Thread& thread) { return thread.check_stack(thread.first_free_slot()); }

Result<void> poll(Thread& thread) {
  if (thread.is_poll_due()) [[unlikely]]
    TRY(call(thread, Function::create(thread, kPoll), Value::undefined()));
  return {};
}

}  // namespace weft::js
