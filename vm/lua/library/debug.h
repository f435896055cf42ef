// What the parts of the debug library share, with each other and with the C API.
#pragma once

#include "vm/lua/compiler/compiler.h"
#include "vm/lua/library/support.h"
#include "vm/stack/probe.h"
#include "vm/stack/walker.h"

namespace weft::lua {

// Most functions take a thread before their other arguments, or default to the running one.
struct Subject {
  Subject(Thread& running, Arguments arguments)
      : thread(arguments[0].is_thread() ? *arguments[0].as_thread() : running), first(arguments[0].is_thread()) {}

  Thread& thread;
  size_t first;  // The index of the other arguments.
};

inline size_t upvalue_count(const Function& function) {
  return upvalue_count(*function.executable, function.capture_count());
}

struct UpvalueReference {
  bool exists() const { return index < upvalue_count(*function); }
  Box* box() const { return function->captures()[index]; }
  std::string_view name() const;

  Function* function;
  uint64_t index;
};

// A local, a temporary or a vararg.
struct FrameSlot {
  Value read(Frame& frame) const { return is_vararg ? frame.read_vararg(index) : frame.read(index); }
  void write(Frame& frame, Value value) const {
    is_vararg ? frame.write_vararg(index, value) : frame.write(index, value);
  }

  std::string_view name;
  uint32_t index;
  bool is_vararg = false;
};

// Scripts number all of these from 1.
std::optional<FrameSlot> find_slot(const Frame& frame, int64_t number);
int64_t number_of_register(const Frame& frame, uint32_t reg);
std::optional<std::string_view> parameter_name(const Function& function, int64_t number);
Slot* find_user_value(Value value, int64_t number);

const Code* script_of(const Function& function);  // Null for a built-in.
// Nil for another language's bare function, which may trust its caller to pass the right types.
Value function_of_frame(Function& function);
const char* kind_of_function(const Code* code);  // The field `what`.
Result<Value> active_lines(Thread& thread, const Code& code);

// Where the arguments or results are, while the thread's hook is handling a call or a return. Otherwise empty.
std::optional<Transfer> current_transfer(const Thread& thread);

std::span<const Builtin> debug_frame_builtins();
std::span<const Builtin> debug_hook_builtins();

}  // namespace weft::lua
