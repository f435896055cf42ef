// The language that has made an instance is its host. Imports and exports are functions of that language, an externref
// is one of its values, and so is an error while it passes through the instance's frames. vm/polyglot has the hosts.
#pragma once

#include "vm/object/userdata.h"
#include "vm/stack/thread.h"
#include "vm/wasm/types.h"

namespace weft {
struct Code;
}

namespace weft::wasm {

class Memory;

// The number whose bits a register holds, as an Integer or a Float.
WEFT_INLINE Value number_in(Value bits, ValueType type) {
  if (type == ValueType::F32) return Value::floating(std::bit_cast<float>(static_cast<uint32_t>(bits.payload())));
  return {type == ValueType::F64 ? Tag::Float : Tag::Integer, bits.payload()};
}

enum class Failure : uint8_t { Trap, Link, Type, Range };

// A Host has no state. What it needs to know of one runtime or realm, it keeps in the `context` of a Home.
class Host {
 public:
  struct Traits {
    const weft::Language& language;
    bool has_receivers;      // Argument 0 of every call is one, and every call has exactly one result.
    bool has_wide_integers;  // Its integers have 64 bits, so an i64 crosses as a plain number.
    Value nothing;           // A missing argument.
  };

  // These convert numbers and externrefs. Home's functions of the same names deal with the other types.
  virtual Result<Value> to_wasm(Thread& thread, Value value, ValueType type) const = 0;
  virtual Value from_wasm(Thread& thread, Value value, ValueType type) const = 0;
  // For a host whose calls have one result.
  virtual Value pack_results(Thread&, std::span<const Value>) const { return {}; }
  virtual Result<void> unpack_results(Thread&, Value /*packed*/, std::span<Value> /*results*/) const { return {}; }

  // The value as a function that takes the host's own kind of call. Nil if it cannot be called.
  virtual Value as_own_function(Thread& thread, Value value) const = 0;
  virtual Value create_function(Thread& thread, Code& adapter, uint32_t index, size_t parameter_count) const = 0;

  virtual Thrown raise(Thread& thread, Value context, Failure failure, std::string_view message) const = 0;
  virtual bool is_trap(Thread& thread, Value error) const = 0;
  virtual void make_error_a_trap(Thread& thread) const = 0;  // The one that is being raised.
  virtual Thrown pass_trap_on(Thread& thread, Value trap) const { return thread.raise(trap); }
  // An exception is a Userdata that holds its tag, and whose values are the payload. These turn it into an error of the
  // host's, and back.
  virtual Value wrap_exception(Thread& thread, Value context, Userdata& exception) const = 0;
  virtual Userdata* unwrap_exception(Value error) const = 0;  // Null for any other error.

  virtual void note_growth(Memory&) const {}
  virtual Value show_memory(Thread& thread, Memory& memory) const = 0;  // For a debugger.

  const Traits traits;

 protected:
  constexpr explicit Host(Traits traits) : traits(traits) {}
  ~Host() = default;
};

// The host that an instance, a memory or the like belongs to.
struct Home {
  Thrown raise(Thread& thread, Failure failure, std::string_view message) const {
    return host->raise(thread, context, failure, message);
  }
  // To what a register holds, and back. These take any type, and raise an error for one that cannot cross.
  Result<Value> to_wasm(Thread& thread, Value value, ValueType type) const;
  Result<Value> from_wasm(Thread& thread, Value value, ValueType type) const;

  const Host* host = nullptr;
  Value context;
};

// That of the innermost instance on the stack, or else the runtime's default.
const weft::Language& host_language(Thread& thread);

}  // namespace weft::wasm
