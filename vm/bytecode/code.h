// One compiled function, in one block of memory: this header, then constants, feedback and instructions. Handlers keep
// the Code in a register and reach all three at fixed offsets from it. A small cell owns the block.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gc/charge.h"
#include "vm/bytecode/feedback.h"
#include "vm/bytecode/instruction.h"
#include "vm/object/realm.h"
#include "vm/object/watchpoint.h"

namespace weft {

class Ancestor;
class Liveness;
class SourceMap;
struct Builtin;
struct Code;
struct Traps;

struct Source {
  std::string name;          // As the language keeps it, such as "@main.lua".
  std::string display_name;  // As messages show it.
  std::string text;

  // These four adjust stack traces, for text that a program has supplied itself.
  int line_offset = 0, column_offset = 0;  // Where it lies in a larger text. Columns shift only on its first line.
  std::string own_name = {};               // The name that a comment in the text gives it.
  std::string origin = {};                 // Where it was evaluated.
  std::string import_refusal = {};         // If set, an import in this text fails with this error code.

  std::string map_url = {};             // The source map that a comment in the text names.
  mutable bool has_sought_map = false;  // These two are for SourceMap::of.
  mutable std::shared_ptr<const SourceMap> map = {};
};

struct LocalVariable {
  std::string name;
  uint16_t reg;
  uint32_t begin, end;  // In scope for instructions begin <= index < end.
  uint16_t depth = 0;   // How many blocks it is nested in, within its function.
  bool is_constant = false;
};

// A place where a debugger may stop.
struct StatementStart {
  enum Kind : uint8_t { kPlain, kLoopHeader, kBreakpoint };  // A loop's header runs once; `debugger;` is a breakpoint.

  uint32_t instruction;
  int line;
  Kind kind;
  uint32_t offset = 0;  // In the text, if its language counts columns.
};

struct Capture {
  // With Options::keeps_scopes, a debugger can see enclosing variables that a function never uses. Each function then
  // also captures a *keeper* under this name: a closure that is never called, and that captures all the variables of
  // the enclosing scope and that scope's own keeper.
  static constexpr std::string_view kKeeperName = "(scope)";

  std::string name;
  bool from_register;  // True if `index` is a register of the enclosing function; false if it is one of its captures.
  uint16_t index;
};

struct ObjectTemplate {
  std::vector<uint32_t> names;     // Distinct interned constants, at most Shape::kMaxInlineSlots.
  uint32_t element_count = 0;      // The last index that the literal is known to fill.
  bool expects_metatable = false;  // If so, the object gets a spare slot for the metatable.
};

// Catches errors from the instructions in [begin, end): the error is put in `reg`, and the frame goes on at `target`.
struct Handler {
  enum Purpose : uint8_t { kCleansUp, kCatches, kRejects };

  uint32_t begin, end, target;
  uint16_t reg;
  Purpose purpose = kCleansUp;
};

// What a language or a compiler keeps with a Code, and that dies with it.
struct CodeAttachment {
  virtual ~CodeAttachment() = default;
};

// What a front end knows of a function beside its instructions.
struct CodeDescription {
  void set_realm(Realm& home) {
    realm = &home;
    language = &home.language();
  }

  Realm* realm = nullptr;
  const Language* language = nullptr;  // The realm's.
  std::shared_ptr<const Source> source;
  std::string name;  // What its definition calls it, such as "Account:deposit"; empty if nothing does.
  int first_line = 0, last_line = 0;
  // Not null if this is a built-in's *twin*: the same function as bytecode, which the optimizer can inline. Its frames
  // show as the built-in's, whose Function is its one capture.
  const Builtin* twin_of = nullptr;
  bool hides_debug_info = false;  // Lines and names are kept, but scripts are told that there are none.
  uint16_t parameter_count = 0;
  uint16_t frame_size = 0;
  bool is_variadic = false;
  Tag padding = Tag::Nil;  // What a missing argument is.
  // To keep the liveness of a huge function small, its first registers may be left out. The instruction after the entry
  // must then set them all, and they count as live from there on.
  uint16_t pinned_registers = 0;
  std::vector<Handler> handlers;           // An inner one comes before an outer one.
  std::vector<LocalVariable> locals;       // In order of declaration.
  std::vector<StatementStart> statements;  // In order of their instructions.
  std::vector<Capture> captures;
  std::vector<Code*> children;
  std::vector<ObjectTemplate> templates;
  std::unique_ptr<CodeAttachment> language_data;
};

// Feedback is grouped by kind, so that the collector finds its pointers without decoding instructions.
struct FeedbackLayout {
  struct Group {
    uint32_t offset = 0, count = 0;
  };

  Group loads, stores, calls, allocations, counters, profiles;
};

// Where a function is defined.
struct Lineage {
  std::shared_ptr<Ancestor> parent;  // Null for a whole text.
  uint32_t definition = 0;           // The parent's instruction that makes its closures.
  bool is_in_loop = false;
};

struct alignas(16) Code : Executable {
  static void register_kind(gc::Heap& heap);
  Code();
  ~Code();

  Value* constants() { return reinterpret_cast<Value*>(this + 1); }
  const Value* constants() const { return reinterpret_cast<const Value*>(this + 1); }
  template <class Feedback>
  Feedback& feedback(const Instruction& instruction) {
    WEFT_ASSERT(info(instruction.opcode).feedback == Feedback::kKind || instruction.opcode == Opcode::Probe);
    return *reinterpret_cast<Feedback*>(reinterpret_cast<char*>(this) + instruction.feedback);
  }

  template <class Feedback>
  std::span<Feedback> feedback_group(FeedbackLayout::Group group) {
    return {reinterpret_cast<Feedback*>(reinterpret_cast<char*>(this) + group.offset), group.count};
  }

  // The instruction as it was compiled, even while probes overlay it.
  Instruction at(uint32_t index) const {
    WEFT_ASSERT(index < instruction_count);
    Instruction instruction = instructions[index];
    if (is_instrumented) instruction.opcode = plain_opcodes[index];
    return instruction;
  }
  uint32_t index_of(const Instruction* instruction) const { return static_cast<uint32_t>(instruction - instructions); }
  // The size without Count instructions. The optimizer judges by this, so that coverage changes none of its choices.
  uint32_t uncounted_size() const { return instruction_count - feedback_layout.counters.count; }
  const Liveness& liveness();

  const Handler* handler_at(uint32_t index) const;  // May be null.

  // Notes that the instruction with this profile has looked for an override in the holder's metatable.
  void record_override(gc::Heap& heap, Profile& site, Value holder);
  // Its metatable is null unless the site always met the same one.
  OverrideSite override_site_of(const Profile& site) const;

  int32_t budget = 0;            // Entries and back-edges left before the JIT is asked about this code.
  bool is_instrumented = false;  // Some opcode is overlaid with Probe.
  bool is_hooked = false;        // Every opcode is overlaid, for a thread's hook.
  bool is_known_to_debugger = false;
  // If set, this is a placeholder with only a description, for a function that is not yet compiled. Its entry compiles
  // the function, which becomes its one child and replaces it in the closure that was called.
  bool is_lazy = false;
  uint8_t closures_made = 0;  // None, one or more: it stops counting at 2.
  bool was_resumed = false;   // A frame of it has gone on after an instruction that suspends.
  Instruction* instructions = nullptr;
  uint32_t instruction_count = 0;
  uint32_t constant_count = 0;
  const Entry* baseline = nullptr;  // Where each instruction starts in baseline code, once there is some.
  uint32_t entries = 0;             // In the two lower tiers. A resumption counts as one.
  Entry resumption = nullptr;       // Optimized code that takes over a frame as it is resumed, once there is some.

  FeedbackLayout feedback_layout;
  std::vector<OverrideSite> override_sites;
  AllocationSite instances{};  // For the objects that are constructed with this function as their new.target.
  CodeDescription description;
  Lineage lineage;
  std::shared_ptr<Ancestor> as_ancestor;  // Null if it defines no function.
  std::vector<int> lines;
  std::vector<Opcode> plain_opcodes;
  std::unique_ptr<Traps> traps;  // Null unless a debugger has set some.
  Watchpoint single_closure;     // Fires when a second closure of this code is made.
  DependentRef cache_dependent;  // Disarms this code's property caches.
  std::unique_ptr<CodeAttachment> jit_data, coverage_data;
  gc::Charge charge;          // For this block, its description and its feedback.
  Entry own_entry = nullptr;  // The real entry. `entry` differs only while a tool wraps it: see vm/stack/entries.h.
  Code* next = nullptr;       // In the space's list of them all.
  Code** link_to_this = nullptr;

 private:
  std::unique_ptr<Liveness> liveness_;
};

// What Executable::owner points to, for a Code.
struct CodeCell : gc::Cell {
  Code* code;
};

}  // namespace weft
