// A user's text, compiled once for one place in the program, as a function that captures the variables that it names.
// All of this needs a built-in's frame on top of the running thread.
#pragma once

#include "debugger/engine/expected.h"
#include "debugger/engine/surroundings.h"

namespace weft::debugger {

class Expression {
 public:
  // With no frame, it sees only the globals.
  Expression(Thread& thread, FrameHandle frame, const Language& language, std::string_view text, Inspector::Use use);
  Expression(const Expression&) = delete;
  Expression& operator=(const Expression&) = delete;
  ~Expression();

  // The frame must be at the same instruction as the one given to the constructor. Assignments change the program's own
  // variables.
  Expected<std::vector<Value>> run(Thread& thread, FrameHandle frame) const;
  std::optional<TrapCondition> as_trap_condition() const;  // Nothing if it might have an effect.

 private:
  struct Input {
    Variable variable;
    Box* fixed = nullptr;                   // For a value that never changes.
    std::optional<Declaration> outer = {};  // For a variable that the frame has not captured.
    mutable Box* found = nullptr;           // Its box, once that is known to be the only one.
  };

  void choose_inputs(Thread& thread, FrameHandle frame, std::string_view text);
  Expected<std::vector<Whereabouts>> locate_inputs(Thread& thread, FrameHandle frame) const;
  std::string compile(Thread& thread, const std::string& text);  // Sets `code_`, or gives the error.
  Expected<std::vector<Value>> call(Thread& thread, std::span<Box* const> boxes, std::span<const Value> varargs) const;

  Runtime& runtime_;
  const Language& language_;
  std::vector<Input> inputs_;
  Code* code_ = nullptr;
  bool must_be_awaited_ = false;
  std::string error_;  // Why there is no code.
};

}  // namespace weft::debugger
