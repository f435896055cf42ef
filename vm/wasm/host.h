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

// It has no state. Where it needs some, it is given back the `context` that it has passed in a Home.
class Host {
 public:
  struct Traits {
    const weft::Language& language;
    bool has_receivers;  // Argument 0 of every call is one, and every call has exactly one result.
    bool has_wide_integers;
    Value nothing;  // A missing argument.
  };

  // Of any type but FuncRef, and but V128 and ExnRef, which no host has.
  virtual Result<Value> to_wasm(Thread& thread, Value value, ValueType type) const = 0;
  virtual Value from_wasm(Thread& thread, Value value, ValueType type) const = 0;
  // For a host whose calls have one result.
  virtual Value pack_results(Thread&, std::span<const Value>) const { return {}; }
  virtual Result<void> unpack_results(Thread&, Value /*packed*/, std::span<Value> /*results*/) const { return {}; }

  // A value that can be called as one of its own functions is, or nil.
  virtual Value as_own_function(Thread& thread, Value value) const = 0;
  virtual Value create_function(Thread& thread, Code& adapter, uint32_t index, size_t parameter_count) const = 0;

  virtual Thrown raise(Thread& thread, Value context, Failure failure, std::string_view message) const = 0;
  virtual bool is_trap(Thread& thread, Value error) const = 0;
  virtual void make_error_a_trap(Thread& thread) const = 0;  // The one that is being raised.
  virtual Thrown pass_trap_on(Thread& thread, Value trap) const { return thread.raise(trap); }
  // An exception is a holder of its tag, with the payload for its values.
  virtual Value wrap_exception(Thread& thread, Value context, Userdata& exception) const = 0;
  virtual Userdata* unwrap_exception(Value error) const = 0;  // Null for any other error.

  virtual void note_growth(Memory&) const {}
  virtual Value show_memory(Thread& thread, Memory& memory) const = 0;  // For a debugger.

  const Traits traits;

 protected:
  constexpr explicit Host(Traits traits) : traits(traits) {}
  ~Host() = default;
};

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

}  // namespace weft::wasm
