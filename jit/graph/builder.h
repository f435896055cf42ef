// The graph builder interprets bytecode abstractly, with a node in each register. There is one Builder for each frame;
// inlining runs a second one for the callee.
//
// It speculates on feedback, and knows nothing of the heap that is not under a watchpoint: redundant checks and loads
// are left for the passes. An instruction that it has nothing to say about becomes a call to its slow path.
//
// A guard exits to the checkpoint: the frame as it was just after the last effect that the program could notice. The
// interpreter then runs the instructions since that again, which does no harm, and so many guards share one exit. This
// is why, within an instruction, all guards must precede any effect, and registers are assigned last.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "jit/graph/assembler.h"
#include "jit/graph/base_case.h"
#include "jit/graph/build.h"
#include "jit/graph/loops.h"
#include "vm/stack/runtime.h"

namespace weft {
struct StorePlan;
struct VariableHome;
}  // namespace weft

namespace weft::jit {

class Builder;
class FrontEnd;

// The assembler, with what all the frames of one compilation share. The "physical" frame is the outermost, in which the
// others are inlined.
struct Compilation : Assembler {
  Compilation(Graph& graph, Runtime& runtime, const BuildRequest& request)
      : Assembler(graph), runtime(runtime), request(request) {}

  // Compiled code keeps no cell alive. These make the code depend on a cell, so that it is invalidated if the cell
  // dies.
  Node* constant(Value value);
  Node* shape(Shape* shape);
  Node* character(Node* byte);  // The string of that one byte.
  void hold(gc::Cell* cell);
  Node* annex_of(Node* object) { return load(load(object, field::kElements), field::kAnnex); }

  Runtime& runtime;
  const BuildRequest& request;
  FrameState* checkpoint = nullptr;
  // Nodes in peeled turns. The inlining budget ignores them, or a loop could inline less than its peeled turn did.
  size_t peeled_nodes = 0;
  std::map<Node*, Shape*> likely_shapes;                           // Of objects made here. Hints, to be checked.
  std::map<std::pair<Node*, const String*>, Node*> likely_fields;  // Likewise.
  std::map<Node*, std::vector<Node*>> first_elements;              // What a list that was made here held at first.
};

// Arguments or results.
struct Values {
  size_t size() const { return fixed.size(); }

  std::vector<Node*> fixed;
  Node* open_count = nullptr;  // If not null, the number of further values that are on the value stack.
  int64_t open_slot = 0;       // The slot of the first of those.
};

// The call that a built-in such as `call` or `apply` would make, which optimized code makes directly.
struct ForwardedCall {
  Node* callee;  // Checked to be a function.
  Values arguments;
};

// Collects the paths on which a call returns.
struct ResultSink {
  struct Arrival {
    Block* block;
    Values results;
    FrameState* checkpoint;
  };

  int64_t slot;                  // Of the first result.
  std::optional<size_t> wanted;  // Nothing for all of them.
  std::vector<Arrival> arrivals = {};
  // For a call from one language to another: how the callee's first result is converted, and the exit that is taken
  // where that cannot be done inline.
  Node* (*convert)(Builder& callee, Node* result) = nullptr;
  ExitReason refusal = {};
  std::vector<Type> types = {};  // For a language with static types: what each result is cast to.
};

// Where a frame stands among those that are inlined.
struct Placement {
  Code* code;
  Node* function;
  int64_t arguments = 0;  // The slot of its first argument, from the physical frame's base.
  FrameState* caller = nullptr;
  ResultSink* sink = nullptr;  // Null if it returns from the physical frame.
  bool tail_called = false;
  const Builder* inliner = nullptr;
  uint32_t caller_origin = 0;
  const std::vector<Node*>* boxes = nullptr;  // For a trap's condition, which has captures but no function.
  double frequency = 1;                       // How often it runs, for each entry of the physical frame.
  std::optional<BaseCase> base_case = {};     // Set if only the function's base case is inlined.
};

class Builder {
 public:
  Builder(Compilation& compilation, const Placement& placement);

  void build_root();
  void build_inlined(const std::vector<Node*>& arguments);

  // builder.cpp: the current instruction, its operands, and its ways out.
  const Instruction& instruction() const { return instruction_; }
  uint32_t index() const { return index_; }
  Code& code() const { return code_; }
  template <class Feedback>
  Feedback& feedback() const {
    return code_.feedback<Feedback>(instruction_);
  }
  Node* get(uint32_t reg) const { return registers_[reg] != nullptr ? registers_[reg] : assembler.nil(); }
  void set(uint32_t reg, Node* value);
  Node* code_constant(size_t index) const { return assembler.graph().constant(code_.constants()[index]); }
  int64_t slot_of(uint32_t reg) const { return base_ + reg; }

  // For FrontEnd::build_resumption: the current block goes on at that instruction, with the registers as they are set.
  void go_on_at(uint32_t target) { add_edge(target, assembler.suspend()); }
  void jump();
  void jump_if(Node* condition);
  // To the target with that index, or to the last one if there is none.
  void jump_by(Node* integer, std::span<const uint32_t> targets);
  void on_both_paths(Node* condition, const std::function<void()>& if_true, const std::function<void()>& if_false);

  // A guess is a guard whose failure the lower tiers would not record in their feedback. Its exit marks the
  // instruction instead, and from then on `may_guess` is false there.
  bool may_guess() const { return failed_guess_count() == 0; }
  size_t failed_guess_count() const;
  void guess_from_here();  // The rest of this instruction's guards are guesses.
  void guard(Node* condition);
  // A guard for a condition whose failure raises an error. Its exit leaves the code valid.
  void require(Node* condition);
  bool may_fault() const;  // Whether an access may skip its bounds guard, and fault instead.
  Node* check_type(Node* value, Type wanted);
  void exit(ExitReason::Kind kind);
  void did_effect() { assembler.checkpoint = nullptr; }
  Node* if_else(Node* condition, const Assembler::Arm& if_true, const Assembler::Arm& if_false);

  void build_generic();
  Node* call_slow_path();  // Leaves the results in their slots of the value stack.
  Node* generic_value();   // Likewise, and gives the instruction's one result without assigning it.
  // Calls `build` to make the instruction's generic path, and has --explain count and time that path.
  Node* as_generic(const std::function<Node*()>& build);

  // build_calls.cpp
  void build_call(uint32_t call_register, Node* callee, const Values& arguments, ResultSink* sink);
  Values call_for(size_t wanted, uint32_t call_register, Node* callee, const Values& arguments);
  Values call_for(std::vector<Type> results, uint32_t call_register, Node* callee, const Values& arguments);
  // Calls a getter or the like, from an instruction that is not a call but can receive a call's result.
  Node* call_accessor(Node* callee, const Values& arguments);
  // The one script function that this site has called, if that is worth inlining. Otherwise null.
  Code* only_inlinable_target() const;
  void inline_foreign_call(Node* callee, Code& target, const Values& arguments, decltype(ResultSink::convert) convert);
  Node* executable_of(Node* function);
  Node* has_executable(Node* function, const Executable& target);
  Values operand_values(uint32_t first) const;
  const std::vector<Node*>* known_varargs() const { return varargs_at_home_ ? nullptr : &varargs_; }

  // build_variables.cpp
  Node* function() const { return function_; }
  Node* captured_box(size_t index);
  Node* load_box(Node* box);
  std::vector<Node*> boxes_for(const Code& child);
  Node* load_counted(Node* first, Node* count, Node* index);  // From the value stack, or nil beyond the count.

  // build_objects.cpp
  Node* lacks_override(Node* object, Override which);
  Node* lacks_metatable(Node* table);
  Node* load_metatable(Node* table, uint16_t expected_slot = Shape::kNoMetatableSlot);  // Or nil.
  Node* load_element(Node* object, Node* key, bool may_miss);
  void store_element(Node* object, Node* key, Node* value, bool may_miss);
  Node* load_any_key(Node* object, Node* key);
  // The function under this name in the one metatable that this instruction has seen, or null.
  Node* expected_handler(String* name);
  Node* call_handler(Node* holder, Node* handler, const Values& arguments);

  // build_properties.cpp
  std::vector<Shape*> shapes_to_expect(Node* object, Type wanted);  // Empty if there is no telling.
  void check_shapes(Node* object, const std::vector<Shape*>& shapes);
  Node* dispatch_on_shape(Node* object, std::span<const std::vector<Shape*>> groups,
                          const std::function<Node*(size_t)>& arm, size_t first = 0);
  Place slot_place(Node* object, const Shape& shape, int32_t slot, const String* name);
  void store_by_plan(Node* object, Shape& shape, String* name, const StorePlan& plan, Node* value);

  Compilation& assembler;

 private:
  struct Edge {
    Block* block;
    std::vector<Node*> registers;
    FrameState* checkpoint;
  };

  // builder.cpp
  FrameState* state_below(uint32_t register_limit);
  FrameState* checkpoint();
  ExitReason exit_reason() const;
  Node* slots_in_use();
  void note_origin();
  void build_instruction();
  void build_opcode();

  // build_control.cpp
  void enter_loop(uint32_t head);
  void set_parameters(const std::vector<Node*>& arguments);
  void build_range(uint32_t first, uint32_t last, const Loop* current_loop);
  void build_loop(const Loop& loop);
  bool should_peel(const Loop& loop) const;
  void add_edge(uint32_t target, Block* block);
  void arrive_at(uint32_t index);

  // build_variables.cpp
  void store_box(Node* box, Node* value);
  void build_new_closure();
  void build_load_varargs();

  // build_calls.cpp
  void build_call_instruction();
  ResultSink sink_for_call() const;
  void call_value(const Values& arguments, ResultSink* sink);
  void take_results(ResultSink& sink);
  bool refuses_tail_call();
  void call_target(uint32_t call_register, Node* callee, const Executable& target, const Values& arguments,
                   ResultSink* sink);
  void call_each_constant(uint32_t call_register, Node* phi, const Values& arguments, ResultSink* sink);
  void call_if(Node* condition, const std::function<void()>& build);
  void call_directly(uint32_t call_register, Node* callee, const Values& arguments, ResultSink* sink);
  void tail_call_script(Node* callee, const Values& arguments);
  Values emit_call(int64_t slot, Node* callee, const Values& arguments, FrameState* state, bool is_tail);
  Node* write_values(const Values& values, Op addressing, int64_t slot, size_t skip = 0);
  Node* value_at(const Values& values, size_t index);
  void deliver(ResultSink* sink, Values results);
  Values join(ResultSink& sink);
  void guess_open_count(uint32_t first, const CallCache& cache);

  // build_inlining.cpp
  void trace_enter(const Executable& callee, int64_t arguments);
  void trace_exit(int64_t arguments);
  double call_frequency() const;
  bool should_inline(const Code& callee, const Values& arguments) const;
  bool can_inline(const Code& callee, const Values& arguments) const;
  size_t count_frames(const Code* only = nullptr) const;
  void inline_call(uint32_t call_register, Node* callee, Code& target, const Values& arguments, ResultSink* sink,
                   std::optional<BaseCase> base_case = {});
  void inline_base_case(uint32_t call_register, Node* callee, Code& target, const Values& arguments, ResultSink* sink);
  Block* fork_to_base_case(BaseCase base_case, const std::vector<Node*>& arguments);

  // build_traps.cpp
  void save_arguments();
  void build_trap();
  Node* box_at(const VariableHome& home);

  // build_objects.cpp
  void build_new_object();
  void build_init_field();
  void build_init_elements();
  Node* integer_key();
  void build_get_index();
  void build_set_index();

  // build_properties.cpp
  Node* load_constant_property(Node* receiver, String* name);
  Node* pin_singleton(Node* receiver);
  void refine(Node* value, Node* better);
  Node* load_property(Node* receiver, String* name);
  void store_property(Node* receiver, String* name, Node* value);

  const Placement placement_;
  Code& code_;
  const FrontEnd& front_end_;
  const std::map<uint32_t, Loop> loops_;
  int64_t base_;
  std::vector<Node*> registers_;
  Node* function_;
  std::vector<Node*> varargs_;
  std::vector<Node*> saved_arguments_;
  bool varargs_at_home_ = false;
  Values open_;  // What the last open instruction produced.
  std::map<uint32_t, std::vector<Edge>> edges_;
  std::optional<uint32_t> last_index_;  // Code that was entered at a loop leaves for the interpreter after this.

  uint32_t index_ = 0;
  Instruction instruction_{};
  std::optional<ExitReason> guess_;
  uint32_t arm_depth_ = 0;
  // Set once a call has been split into several paths. A check on one path does not hold where the paths meet again.
  bool has_split_ = false;
};

}  // namespace weft::jit
