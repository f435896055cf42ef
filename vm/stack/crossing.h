// What the stack asks where Lua meets JavaScript. vm/polyglot supplies it once a runtime has both.
#pragma once

#include <optional>
#include <string>

#include "vm/stack/builtin.h"

namespace weft {

struct CallCache;

class Crossing {
 public:
  // For a call instruction of Lua's, at Thread::top, whose callee is a JavaScript function. It adds no frame.
  virtual Returned call_javascript(Thread& thread, Value* call_base, uint32_t count, CallCache& cache) = 0;

  // The way back from a call that was inlined across the border and then deoptimized. The caller is at Thread::top.
  virtual Returned finish_call(Thread& thread, const Value* callee_base, Returned returned) = 0;

  // An error is a value of the language whose frame it is passing through.
  virtual void note_error(Thread& thread, Value error) = 0;  // At the throw.
  virtual Result<Value> run_message_handler(Thread& thread, Value handler, Value error) = 0;
  // For a traceback of a JavaScript Error: its name and message, then those of its frames that have left the stack.
  virtual std::optional<std::string> describe_error(Thread& thread, Value error) = 0;

  virtual Returned next(Thread& thread, Arguments arguments) = 0;  // Lua's `next`, for a JavaScript object.

 protected:
  ~Crossing() = default;
};

}  // namespace weft
