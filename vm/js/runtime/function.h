// A function is one cell: an Object without inline slots, then a weft::Function with its captures. Bound functions and
// callable proxies are such cells too, so one test finds all that JavaScript can call in its own way.
//
// `this` is argument 0 and there is always one result. `new` is a call whose argument 0 has Tag::NewTarget.
#pragma once

#include <initializer_list>

#include "vm/js/runtime/object.h"
#include "vm/stack/builtin.h"

namespace weft::js {

// The kinds with odd numbers are constructors.
enum class FunctionKind : uint8_t {
  Method = 0,  // Also arrows, accessors and built-ins.
  Normal = 1,
  Generator = 2,
  Constructor = 3,  // A class, or a built-in: whoever makes it gives it its `prototype`.
  Async = 4,
  AsyncGenerator = 6,
};

class Function;

class Arguments {
 public:
  Arguments(Value* receiver, size_t count_with_receiver) : first_(receiver + 1), count_(count_with_receiver - 1) {}

  size_t size() const { return count_; }
  Value operator[](size_t index) const { return index < count_ ? first_[index] : Value::undefined(); }
  std::span<const Value> from(size_t index) const { return std::span(first_, count_).subspan(std::min(index, count_)); }
  Value receiver() const { return first_[-1]; }  // Means nothing if there is a new_target.
  Object* new_target() const { return first_[-1].is_new_target() ? as_instance(first_[-1]) : nullptr; }
  Function& callee() const { return *reinterpret_cast<Function*>(weft::Arguments(first_ - 1, 0).callee().owner()); }

 private:
  Value* first_;
  size_t count_;
};

// A built-in. Its full name ends in its key: "Math.floor", "Array.prototype[Symbol.iterator]", "get
// Map.prototype.size", "parseInt". An empty one is anonymous. It is opaque, so its C++ locals need no handles.
struct Native : Builtin {
  using Body = Result<Value> (*)(Thread& thread, Arguments arguments);

  constexpr Native(const char* name, Body body, uint8_t length = 0) : Builtin(name, run), length(length), body(body) {}
  constexpr Native(const char* name, Body body, uint8_t length, const IntrinsicId& id)
      : Builtin(name, run, id), length(length), body(body) {}
  static Returned run(Thread& thread, weft::Arguments arguments);

  std::string_view prefix() const;  // "get", "set" or empty.
  std::string_view key() const;     // Such as "floor" or "[Symbol.iterator]".

  uint8_t length;
  Body body;
};

class Function : public Object {
 public:
  // A function starts in kLazyClass, and moves to kClass when something needs its `length`, `name` or `prototype`.
  static const ObjectClass kClass, kLazyClass;
  static constexpr CellKind kKind = CellKind::CallableInstance;

  static constexpr size_t bytes_for(size_t captures) { return sizeof(Function) + captures * sizeof(Box*); }
  WEFT_INLINE static Function* initialize(void* memory, Shape* shape, const Executable* executable, FunctionKind kind,
                                          size_t capture_count) {
    auto* function = static_cast<Function*>(initialize_header(memory, shape, kKind));
    static_cast<gc::Cell&>(function->body) = weft::Function::embedded_header(static_cast<uint8_t>(kind), capture_count);
    function->body.executable = const_cast<Executable*>(executable);
    return function;
  }
  // Makes a lazy function in the current realm, with the prototype that suits its kind. The caller sets each capture.
  static Function* create(Thread& thread, const Executable* executable, FunctionKind kind, size_t capture_count);
  // Makes a closure of a native, which must be static. The native reads `state` through Arguments::callee.
  static Function* create(Thread& thread, const Native& native, std::initializer_list<Value> state = {},
                          FunctionKind kind = FunctionKind::Method);

  FunctionKind function_kind() const { return static_cast<FunctionKind>(body.flavor()); }
  bool is_constructor() const { return (body.flavor() & 1) != 0; }
  const Native* native() const {  // Null for any other function.
    bool is_native = !body.executable->is_script() && static_cast<Builtin*>(body.executable)->native == Native::run;
    return is_native ? static_cast<const Native*>(body.executable) : nullptr;
  }
  Value state(size_t index) { return body.captures()[index]->get(); }
  void set_state(Thread& thread, size_t index, Value value);

  void complete(Thread& thread);  // Makes its lazy properties. Do this before you use its storage.
  void set_name(Thread& thread, PropertyKey key, std::string_view prefix = {});  // #sec-setfunctionname

  weft::Function body;
};

static_assert(sizeof(Object) == weft::Function::kEmbeddedOffset);

struct BoundFunction {
  enum State : uint8_t { kTarget, kReceiver, kArguments };

  // There is a body for each count of bound arguments, so that a call's feedback tells the count. The last body serves
  // kManyArguments or more.
  static constexpr size_t kManyArguments = 4;
  static const Native kBodies[kManyArguments + 1];
  static Function* create(Thread& thread, Value target, Value receiver, std::span<const Value> arguments);
  static Function* from(Value value);  // Null for any other value.
};

// Whether this is another language's value that can be called, though `typeof` and JSON do not see a function.
bool has_call_handler(Thread& thread, Value value);

inline bool is_callable(Value value) {
  return value.is_instance() ? as<Function>(value) != nullptr : value.is_function();
}
inline bool is_constructor(Value value) {
  Function* function = as<Function>(value);
  return function && function->is_constructor();
}

// These may collect garbage. The C++ frames that lead to them are scanned, in a built-in and in a slow path alike.
Result<Value> call(Thread& thread, Value callee, Value receiver, std::span<const Value> arguments = {});
inline Result<Value> call(Thread& thread, Value callee, Value receiver, std::initializer_list<Value> arguments) {
  return call(thread, callee, receiver, std::span(arguments));
}
// A null new_target means the constructor.
Result<Value> construct(Thread& thread, Value constructor, std::span<const Value> arguments = {},
                        Object* new_target = nullptr);
inline Result<Value> construct(Thread& thread, Value constructor, std::initializer_list<Value> arguments,
                               Object* new_target = nullptr) {
  return construct(thread, constructor, std::span(arguments), new_target);
}
Result<Value> invoke(Thread& thread, Value receiver, PropertyKey method, std::initializer_list<Value> arguments = {});

// As `call`, but a coroutine can yield across it. The collector does not scan the calling C++ frames meanwhile, so they
// must hold no cell or resource, and only return the result. A receiver with Tag::NewTarget constructs.
Result<Value> forward_call(Thread& thread, Value callee, Value receiver, std::span<const Value> arguments);
Result<Value> forward_call(Thread& thread, Value callee, Value receiver, std::span<const Slot> arguments);

// For an instruction, from Thread::top, whose callee is another language's. `count` includes the receiver.
Returned call_foreign(Thread& thread, Value* call_base, uint32_t count);

Result<void> check_stack(Thread& thread);  // For C++ that recurses. Throws a RangeError.
Result<void> poll(Thread& thread);         // For C++ that may loop for long. Cheap; may collect, like a call.

}  // namespace weft::js
