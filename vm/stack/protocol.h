// The one protocol by which a language uses the values of another. Each language answers it for the values that it
// owns, and asks it about any other, so no code is written for a pair of languages.
//
// Objects and functions cross as they are. Every other value crosses in the *shared form*: nil, a boolean, a 64-bit
// integer, a float, a string of UTF-8, or kSharedNull. A language whose own values differ from that converts them as
// they enter and leave. A language with plain functions may not, since any such language calls them directly.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "vm/stack/call.h"
#include "vm/stack/runtime.h"

namespace weft {

struct Code;
class Frame;

inline constexpr Value kSharedNull(Tag::Pointer, 0);  // A null that a table can hold.

// Names a member or an element.
struct Key {
  // How the asker counts elements. With None, an integer is the owner's own key, and is never shifted.
  enum class Counting : uint8_t { None, FromZero, FromOne };

  Value value;
  Counting counting = Counting::None;
};

// A place among the entries of an object. Only the object's owner reads it; the asker keeps `keys` alive.
struct Traversal {
  Value keys;
  uint64_t position = 0;
};

// Both are nil at the end.
struct KeyAndValue {
  Value key, value;
};

// The state of a loop over a value. Only the value's owner reads it; the asker keeps both alive.
struct Iteration {
  Value iterator, step;
};

enum class Iterable : uint8_t { No, ByElements, ByIterator };

// symbol_of lists them in this order.
// clang-format off
enum class Operator : uint8_t {
  Add, Subtract, Multiply, Divide, Remainder, Power, Negate, And, Or, Xor, ShiftLeft, ShiftRight, Complement,
  Equal, Less, LessEqual,
};
// clang-format on
std::string_view symbol_of(Operator operation);

// What a caller may have left out, by the habits of its own language.
enum class Slip : uint8_t { NoReceiver, NoConstruction };

// The language that is asking a question of the protocol. Any error is raised as a value of this language.
struct Asker {
  // Runs a body that raises errors as `owner` does, and converts them for the asker. The body returns a Result.
  template <class Body>
  auto relay(const Protocol& owner, Body body) const -> decltype(body());
  Thrown refuse(const Protocol& owner, std::string_view what) const;  // "a <Owner> value cannot <what>"

  Thread& thread;
  const Language& language;
};

class Protocol {
 public:
  static const Protocol& of(const Thread& thread, Value value) { return thread.runtime->language_of(value).protocol(); }

  virtual std::string_view title() const = 0;  // The language's name, as a message spells it.

  // To the shared form and back, for any value.
  virtual Value share(Thread&, Value own) const { return own; }
  virtual Result<Value> adopt(Thread&, Value shared) const { return shared; }

  // Members and elements. `self` is the language's own, and all other values here and below are in the shared form.
  // The asker's C++ frames may not be scanned, so an answer that runs script does so under `scanned`.
  virtual Result<Value> read(Asker asker, Value self, Key key) const = 0;
  virtual Result<void> write(Asker asker, Value self, Key key, Value value) const = 0;
  virtual Result<Value> length(Asker, Value /*self*/) const { return Value::nil(); }  // Nil if it has none.
  // Begins a traversal after the key `after`, or at the start if that is nil. `recent` is an earlier traversal of the
  // same object, which may have stopped at that key; or it is empty.
  virtual Result<Traversal> traverse(Asker, Value /*self*/, Key /*after*/, Traversal /*recent*/) const {
    return Traversal{};
  }
  virtual Result<KeyAndValue> next_entry(Asker, Value /*self*/, Traversal&, Key::Counting) const {
    return KeyAndValue{};
  }

  // What a value stores itself, for an asker that tells that from what it inherits. None of these runs script.
  virtual bool has_storage(Value /*self*/) const { return false; }
  virtual bool inherits(Thread&, Value /*self*/) const { return true; }  // `read` may find what is not stored.
  virtual Value read_stored(Thread&, Value /*self*/, Key) const { return Value::nil(); }
  // Only if it has storage. Nil removes the key.
  virtual Result<void> write_stored(Asker asker, Value /*self*/, Key, Value) const {
    return asker.refuse(*this, "store that");
  }
  // Only a list's integer keys are shifted for an asker that counts from another base. `check_list` looks at every key.
  // `is_list` is quick enough for each access, and may rely on what `check_list` found earlier.
  virtual bool is_list(Thread&, Value /*self*/) const { return false; }
  virtual bool check_list(Thread&, Value /*self*/) const { return false; }
  virtual bool truncate(Thread&, Value /*self*/, int64_t /*length*/) const { return false; }  // False if it did not.

  // Iteration. A value that is ByElements needs only `length` and `read`. ByIterator needs the three functions below.
  virtual Iterable iterability(Thread&, Value /*self*/) const { return Iterable::No; }
  virtual Result<Iteration> begin_iteration(Asker asker, Value /*self*/) const {
    return asker.refuse(*this, "be iterated");
  }
  virtual Result<Value> step_iteration(Asker, Iteration) const { return Value::nil(); }  // Nil only at the end.
  virtual Result<void> end_iteration(Asker, Iteration) const { return {}; }              // If the loop leaves early.

  // As a primitive. An asker may show a value that has no text of its own in its own way.
  virtual bool has_own_text(Thread&, Value /*self*/) const { return true; }
  virtual Result<Value> to_text(Asker asker, Value self) const = 0;
  virtual Result<Value> to_json(Asker asker, Value /*self*/) const { return asker.refuse(*this, "be written as JSON"); }

  // Applies an operator through an operand's hook. A unary operator takes its operand twice. Empty if there is no hook.
  virtual Result<std::optional<Value>> operate(Asker, Operator, Value /*left*/, Value /*right*/) const {
    return std::optional<Value>();
  }
  // For a value that is no function, but can be called: the plain function to call, with `self` first. Otherwise nil.
  virtual Value call_handler(Thread&, Value /*self*/) const { return Value::nil(); }

  virtual Result<Value> construct(Asker asker, Value /*self*/, std::span<const Value> /*arguments*/) const {
    return asker.refuse(*this, "construct");
  }

  // Calls. Arguments are converted where they lie and the callee is entered directly, so the two frames are neighbours
  // and the optimizer can inline one in the other. These two are for a language with plain functions:
  virtual bool has_receiver_parameter(const Code&) const { return false; }
  // Whether the top frame is making a method call, so that argument 0 is a receiver.
  virtual bool is_calling_method(Thread&) const { return false; }
  // These three are for a language with embedded functions. `call` calls such a function from Thread::top, and gives
  // its result or error in the shared form. The other two convert the outcome of an inlined call that has deoptimized.
  virtual Returned call(Asker asker, Value* /*call_base*/, uint32_t /*count*/, bool /*is_method*/) const {
    return asker.refuse(*this, "be called");
  }
  virtual Returned share_outcome(Thread&, Returned returned) const { return returned; }
  virtual Returned adopt_outcome(Thread&, const Value* /*callee_base*/, Returned returned) const { return returned; }

  // Errors. An error is a value of the language whose frame it is passing through.
  virtual Value share_error(Thread&, Value own) const { return own; }
  virtual Thrown raise_shared(Thread& thread, Value shared) const { return thread.raise(shared); }
  virtual void note_foreign_error(Thread&, Value /*error*/) const {}  // Another language's frame is raising it.
  // What to add to the message of an error in the function that this frame, one of its own, is calling. May be empty.
  virtual std::string hint(Frame& /*caller*/, Slip) const { return {}; }
  // For an error of its top frame. The handler is a plain function.
  virtual Result<Value> call_message_handler(Thread& thread, Value handler, Value error) const {
    return weft::call(thread, handler, {error});
  }
  // If `self` is an error object: its name and message, and then the lines of its trace that have left the stack.
  virtual std::optional<std::string> error_message(Thread&, Value /*self*/) const { return std::nullopt; }
  virtual std::string departed_frames(Thread&, Value /*self*/) const { return {}; }

 protected:
  ~Protocol() = default;
};

template <class Body>
auto Asker::relay(const Protocol& owner, Body body) const -> decltype(body()) {
  Value error;
  {
    Catcher catcher(thread);
    if (auto result = body(); !result.threw()) return result;
    error = catcher.recover();
  }
  return language.protocol().raise_shared(thread, owner.share_error(thread, error));
}

}  // namespace weft
