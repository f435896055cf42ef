// What the debugger and the profilers ask of a language. They know none themselves.
//
// An inspector has no state, and every answer has a default that suits a language of common instructions and plain
// values. Such a language is profiled, stepped through and shown with no inspector of its own. To have expressions
// evaluated in its frames it must answer `compile`. No answer runs script, but for `call`, `wait_for`,
// `run_entry` and `assign_child`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vm/bytecode/code.h"
#include "vm/stack/inspection/children.h"
#include "vm/stack/inspection/variable.h"
#include "vm/stack/language.h"
#include "vm/stack/walker.h"

namespace weft {

class Inspector {
 public:
  struct Traits {
    std::string_view signs_in_names = {};       // The characters that a name may have, beside letters, digits and '_'.
    std::string_view member_signs = ".";        // The characters that join an object to the name of a member.
    std::string_view globals_name = "globals";  // What a heap snapshot calls them.
    std::string_view environment_name = {};     // The hidden variable through which code reaches its globals, if any.
    bool has_event_loop = false;                // If so, this is the program's language while no frame is running.
    bool hoists_names = false;                  // A function's variables can be captured before they are declared.
    bool nil_is_no_value = false;               // A variable that holds nil is not initialized yet.
    bool lists_varargs = false;                 // Varargs are listed among a frame's variables.
    bool is_native_to_devtools = false;         // The functions that Chrome's DevTools send are written in it.
  };

  constexpr Inspector() = default;
  constexpr explicit Inspector(Traits traits) : traits(traits) {}

  // Values. An object is shown by the language that owns it, and a number or a string by the one that holds it.

  // How an object is shown with its first children, as in `Point {x: 1, y: 2}`.
  struct Outline {
    std::string heading = {};
    std::string_view brackets = "{}";
    std::string_view after_name = ": ";
  };

  virtual std::string type_name(Thread& thread, Value value) const;
  virtual std::optional<Outline> outline(Thread& thread, Value value) const;
  // For a value that has no outline and is not a string.
  virtual std::string describe(Thread& thread, Value value) const;
  virtual std::string quote(Thread& thread, String& string, size_t max_characters) const;
  virtual std::string text_of(Thread&, String& string) const { return std::string(string.view()); }  // In UTF-8.
  virtual void list_children(Thread& thread, Value value, inspection::ChildList& list) const;
  // `key` is the Child's. False if the object refuses the assignment.
  virtual bool assign_child(Thread& thread, Value object, Value key, Value value) const;
  virtual Value ancestor_of(Thread&, Value) const { return {}; }  // Where a member is looked for next; nil at the end.

  virtual Value globals(Thread&) const { return {}; }  // An object, or nil.
  // Globals that are not in that object.
  virtual std::vector<inspection::Child> declared_globals(Thread&) const { return {}; }

  // Functions.

  virtual bool is_hosts_own(const Code&) const { return false; }  // It is in a module that is part of weft.
  virtual bool is_top_level(const Code& code) const { return code.description.first_line == 0; }
  virtual bool may_have_line(const Code& code, int line) const;                     // It may still be lazy.
  virtual size_t offset_in_source(const Code&) const { return 0; }                  // Of its definition, in bytes.
  virtual int column_of(const Code&, uint32_t /*instruction*/) const { return 0; }  // From 1; 0 if unknown.
  virtual int column_at(const Code&, size_t /*offset*/) const { return 0; }         // Likewise.
  virtual Result<Code*> compile_lazy(Thread&, Code&) const { return nullptr; }      // Null if it has no text.

  // A suspended call that waits for what is running now, and so counts as a caller.
  struct Awaiter {
    const Code* code;
    uint32_t instruction;
    Function* function;
    std::vector<Value> registers;  // One that is not live is nil.
  };

  // The nearest first. It allocates no cell. Each language of the runtime is asked, and the answers follow the stack.
  virtual std::vector<Awaiter> awaiters(Thread&, size_t /*limit*/) const { return {}; }

  // Variables.

  // For a language whose registers hold only bits. A write is false if the register cannot hold that value.
  virtual Value read_register(Frame& frame, uint32_t reg) const { return frame.read(reg); }
  virtual bool write_register(Frame& frame, uint32_t reg, Value value) const;
  // The same, for a register that the instruction `call` has just left a result in.
  virtual Value read_result(Frame& frame, uint32_t /*call*/, uint32_t reg) const { return frame.read_result(reg); }
  virtual bool write_result(Frame& frame, uint32_t call, uint32_t reg, Value value) const;
  // Takes the variables that the frame's CodeDescription lists, adds any others and corrects any names.
  virtual void complete_variables(Runtime&, Frame&, std::vector<inspection::Variable>&) const {}
  virtual Value unused_receiver(Frame&) const { return {}; }  // Reads a Variable with `is_unused_receiver`.
  // The name by which a function reaches the receiver of the one around it, if it has no receiver of its own.
  virtual std::string_view inherited_receiver(const Code&) const { return {}; }

  // The box of a variable that a whole text captures, if the language keeps those apart from any closure.
  virtual Box* box_of_text(Thread&, const Source&, uint16_t /*capture*/) const { return nullptr; }

  // Evaluation.

  // A language that has no expressions of its own may have another language's evaluated in its frames.
  virtual const Language& language_of_expressions(const Code& code) const { return *code.description.language; }

  // Text for a Value may also be statements. A Condition must give a boolean.
  enum class Use : bool { Value, Condition };
  // The programs that a user's text may stand for, in the order in which to try them.
  struct Readings {
    std::vector<std::string> texts;
    size_t blamed = 0;             // If none compiles, the user is shown this one's error.
    bool must_be_awaited = false;  // Each gives something for `wait_for`.
  };
  struct Compiled {
    Code* code = nullptr;
    std::string error = {};  // Why there is no code.
  };

  virtual Readings readings_of(std::string_view text, Use) const { return {{std::string(text)}}; }
  // Compiles the text as a function that captures the variables with these names, in this order.
  virtual Compiled compile(Thread& thread, const std::string& text, std::vector<std::string> names) const;
  virtual Result<std::vector<Value>> call(Thread& thread, Code& compiled, std::span<Box* const> captures,
                                          std::span<const Value> varargs) const;
  virtual Result<Value> wait_for(Thread&, Value pending) const { return pending; }
  // What a name means at a prompt, if no variable has it. Nil for all but a few. The source may be null.
  virtual Value provide(Thread&, const Source*, std::string_view /*name*/) const { return {}; }
  // The language's own instructions that change nothing, except by a call or a slow path. Each stands also for its
  // opposite and its form with a constant. A breakpoint's condition that uses only such instructions is inlined in
  // optimized code.
  virtual std::span<const Opcode> reading_opcodes() const { return {}; }
  virtual Thrown raise_error(Thread& thread, std::string_view message) const;

  // The console of Chrome's DevTools.

  struct Entry {
    Value value;
    bool must_be_awaited;  // Then the value is a promise.
  };
  struct Settlement {
    Value value;
    bool is_error;
  };

  // DevTools' name for it: "array", "promise" and so on.
  virtual std::string_view family_of(Value) const { return {}; }
  virtual std::string describe_fully(Thread& thread, Value value) const { return describe(thread, value); }
  virtual std::pair<Value, Value> getter_and_setter(Value /*accessor*/) const { return {}; }
  // Runs a text so that what it declares stays, as at a REPL. Nothing if `compile` serves as well.
  virtual Result<std::optional<Entry>> run_entry(Thread&, const std::string&) const { return std::optional<Entry>(); }
  virtual void call_tools_when_settled(Thread&, Value /*promise*/) const {}
  virtual std::optional<Settlement> settlement_of(Value /*promise*/) const { return std::nullopt; }

  // Errors. These are asked at the throw, before any frame has seen it.

  enum class Fate : uint8_t { Unknown, Caught, Uncaught };  // Unknown leaves it to the caller's frame.
  enum class Thrower : uint8_t {
    Program,    // It asks for this error.
    Runtime,    // The error may be new, or one that is being passed on.
    Coroutine,  // It is passing on the error that a coroutine failed with.
  };

  virtual Fate fate_in_script(Frame& frame, uint32_t instruction) const;
  virtual bool catches_errors(std::string_view /*builtin*/) const { return false; }
  virtual Fate fate_in_receiver(Value) const { return Fate::Unknown; }  // Asked about Catcher::receiver.
  virtual Thrower thrower_of(const Frame&) const { return Thrower::Runtime; }

  // Steps and restarts.

  enum class Suspending : uint8_t { AtStart, ToYield, ToAwait };

  virtual Suspending why_it_suspends(const Instruction&) const { return Suspending::ToYield; }
  virtual std::string_view why_not_restart(const Code&) const { return {}; }  // Empty if it may be restarted.
  // Whether a built-in that has a Catcher lets a restart drop its frame.
  virtual bool can_be_dropped(std::string_view /*builtin*/) const { return false; }
  // For restarting a frame whose original arguments were not saved: whether its parameters can serve instead, and what
  // to pass for a parameter that is no longer live.
  virtual bool can_restart_from_parameters(Frame&) const { return true; }
  virtual std::optional<Value> stand_in_for(uint32_t /*parameter*/) const { return std::nullopt; }

  // Heap snapshots. These must not allocate a cell.

  struct CellLabel {
    std::string name = {};
    const Executable* named_after = nullptr;  // In place of a name.
    size_t outside_bytes = 0;
    bool holds_weakly = false;  // All that it holds beside its properties.
  };

  // Each language of the runtime is asked in turn, about every object, userdata, symbol and string that is not bytes.
  virtual std::optional<CellLabel> label(Thread&, gc::Cell&) const { return std::nullopt; }
  // Whether a table may be called after a variable or a field with this name.
  virtual bool is_telling_name(std::string_view) const { return true; }

  const Traits traits;
};

inline const Inspector& inspector_of(const Code& code) { return code.description.language->inspector(); }
const Language& language_of(const Thread& thread, const Frame& frame);  // Of a script or a built-in.

std::vector<Inspector::Awaiter> awaiters_of(Thread& thread, size_t limit);  // In any language.

bool has_handler(const Code& code, uint32_t instruction, Handler::Purpose purpose);

}  // namespace weft
