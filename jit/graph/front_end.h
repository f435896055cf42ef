// What the optimizer asks of a language.
//
// A front end has no state. Every answer has a default, which is to do what the lower tiers do. So a language with no
// front end is optimized too: its common instructions become graph, and any others call their slow paths.
#pragma once

#include <optional>

#include "jit/explain/wording.h"
#include "jit/graph/builder.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace weft {
struct Builtin;
struct Routine;
}  // namespace weft

namespace weft::jit {

class FrontEnd {
 public:
  // Builds the current instruction, which is one of the language's own.
  virtual void build_instruction(Builder& builder) const { builder.build_generic(); }

  // Computes a built-in's results in the graph, or gives nothing if the built-in must be called. This is still asked
  // after one guess has failed at the site, since the front end may know a way that guesses less.
  virtual std::optional<Values> build_intrinsic(Builder&, const Builtin&, Node* /*callee*/,
                                                const Values& /*arguments*/) const {
    return std::nullopt;
  }

  // Some built-ins only call another function, or have a twin in bytecode that can be inlined. For such a built-in,
  // this gives the call to make instead. That call's arguments will begin at `slot`, so a list of unknown length may be
  // written there already.
  virtual std::optional<ForwardedCall> forward_call(Builder&, const Builtin&, Node* /*callee*/,
                                                    const Values& /*arguments*/, int64_t /*slot*/) const {
    return std::nullopt;
  }

  // Begins the code for a frame that is resumed: see Code::resumption. A language that suspends frames must answer
  // this.
  virtual void build_resumption(Builder&) const { WEFT_CHECK(false); }

  // A helper that takes a value which is no function, and gives what to call in its place, or nil. May be null.
  virtual const Helper* call_handler_finder() const { return nullptr; }

  // Whether every register has one type at each instruction, and the front end gives each node that type. Such code
  // has been optimized before, by whatever produced it. So nothing in it is guessed, and no loop is peeled.
  virtual bool has_static_types() const { return false; }
  // For such a language: casts the registers that have just been loaded, at the entry or at the head of a loop.
  virtual void give_types_on_entry(Builder&) const {}
  virtual bool has_vectors(const Code&) const { return false; }         // The quick back end has none.
  virtual bool has_guarded_memory(const Code&) const { return false; }  // See vm/stack/faults.h.

  // The most instructions that go into one graph, not counting what is inlined. In a longer function, only the loops
  // are compiled.
  virtual uint32_t max_instructions(const Code&) const { return 20'000; }

  // Whether the language has no integer beyond 2^53.
  virtual bool has_only_exact_integers() const { return false; }

  // Whether a branch jumps in every ordinary call, as a test for `new` does.
  virtual bool jumps_in_plain_calls(Opcode) const { return false; }

  // Adds the code of one of the language's routines to the module. Null if the language has none.
  virtual llvm::Function* lower_routine(const Routine&, llvm::Module&) const { return nullptr; }

  // For --explain.
  virtual Spelling spelling_of(const Instruction&) const { return {}; }
  virtual Vocabulary vocabulary() const { return {}; }

 protected:
  ~FrontEnd() = default;
};

// These three are in jit/front_ends.cpp, which lists the languages.
const FrontEnd& front_end_of(const Language& language);
// Inlines the current instruction's call of another language's function. False if it has built nothing.
bool build_foreign_call(Builder& builder);
bool build_foreign_access(Builder& builder);  // Likewise, for a field or an element of its objects.

inline const FrontEnd& front_end_of(const Code& code) { return front_end_of(*code.description.language); }

// An operator has up to four instructions: its right operand may be a constant, and a branch may jump on either answer.
// A front end lists it once, in a row whose `opcode` takes a register and jumps if the test holds.
template <class Row>
struct OperatorMatch {
  const Row* row = nullptr;  // Null if the instruction is no form of any row.
  bool is_negated = false;
};

template <class Row, size_t kCount>
OperatorMatch<Row> find_operator(const Row (&rows)[kCount], Opcode opcode) {
  auto is_form_of = [&](Opcode base) { return opcode == base || opcode == info(base).with_constant; };
  for (const Row& row : rows) {
    if (is_form_of(row.opcode)) return {&row, false};
    if (std::optional<Opcode> opposite = info(row.opcode).opposite; opposite && is_form_of(*opposite))
      return {&row, true};
  }
  return {};
}

// The operand types of a Profile whose `common` is two integers and whose `second_common` is two floats.
struct OperandTypes {
  explicit OperandTypes(const Profile& profile) {
    Type common = (profile.common ? type::kInteger : 0) | (profile.second_common ? type::kFloat : 0);
    left = profile.left | common;
    right = profile.right | common;
  }
  bool are(Type whole) const { return is_subset(left | right, whole); }

  Type left, right;
};

// Checks for the types that were seen, unless the value is already known to be one of `allowed`.
inline Node* expect(Builder& builder, Node* value, Type seen, Type allowed) {
  return value->is(allowed) && only_tag(value->type) ? value : builder.check_type(value, seen);
}

}  // namespace weft::jit
