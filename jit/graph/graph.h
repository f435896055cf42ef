// The optimizer's graph: typed SSA in basic blocks.
//
// Each node is one operation of operations.inc, with its inputs and its payload. type.h has the types.
//
// Blocks are kept in an order where only back-edges go backwards, and a loop's blocks lie together. Once the graph is
// built, nothing reads the heap through it: the addresses of its cells are mere numbers.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "jit/graph/operation.h"
#include "vm/object/function.h"
#include "vm/stack/thread.h"

namespace weft::jit {

struct Block;
struct Node;

// One frame at one instruction. It becomes a FrameRecord.
struct FrameState {
  struct Register {
    uint32_t index;
    Node* value;  // Null if it is "at home": already in its slot of the value stack.
  };

  // Every node in this frame and its callers'.
  template <class Visit>
  void for_each_value(Visit visit) {
    for (FrameState* frame = this; frame != nullptr; frame = frame->caller) frame->for_each_own_value(visit);
  }
  template <class Visit>
  void for_each_own_value(Visit visit) {
    visit(function);
    for (Node*& value : varargs) visit(value);
    for (Register& live : registers) {
      if (live.value != nullptr) visit(live.value);
    }
  }

  FrameState* caller = nullptr;
  Code* code = nullptr;
  uint32_t instruction = 0;
  uint32_t base = 0;
  bool tail_called = false;
  bool varargs_at_home = false;
  std::optional<uint32_t> open_count;
  Node* function = nullptr;
  std::vector<Register> registers;
  std::vector<Node*> varargs;
};

// The instruction that a node comes from, for a sampler or a fault. Origins are known by index, and 0 is none.
struct Origin {
  const Code* code;
  uint32_t instruction;
  uint32_t caller;
  // Only for a fault, whose frames are rebuilt from this.
  uint32_t base = 0;
  bool tail_called = false;
  Value function = {};  // Nil unless it is a constant.
};

// Why an exit is taken, which decides what the next compilation does differently.
struct ExitReason {
  enum Kind : uint8_t {
    kFeedback,   // The lower tier will record what went wrong.
    kUnreached,  // The code there had never run. The lower tier will now give it feedback.
    kGuess,      // Nothing records it, so the instruction is to be compiled without guesses from now on.
    kPlanned,    // The exit was expected, so the code stays valid.
  };

  auto operator<=>(const ExitReason&) const = default;

  Kind kind = kFeedback;
  Code* code = nullptr;  // With `instruction`, where the guess was made.
  uint32_t instruction = 0;
};

// What an allocation that was eliminated would hold at one node's frame state. `fields` are as in EliminatedCell.
struct VirtualCell {
  Node* allocation;
  std::vector<Node*> fields;
};

struct Node {
  bool is(Type whole) const { return is_subset(type, whole); }
  bool may_be(Type part) const { return (type & part) != 0; }
  bool is_constant() const { return op == Op::Constant; }
  bool is_allocation() const { return info().is_allocation; }
  const OperationInfo& info() const { return operation_info(op); }

  // An accessor for each kind of payload, such as `field_access()`.
#define WEFT_PAYLOAD_ACCESSOR(kind, Stored, accessor) \
  Stored accessor() const {                           \
    WEFT_ASSERT(info().payload == PayloadKind::kind); \
    return std::get<Stored>(payload);                 \
  }
  WEFT_PAYLOADS(WEFT_PAYLOAD_ACCESSOR)
#undef WEFT_PAYLOAD_ACCESSOR

  // Of a Constant.
  Value constant() const { return {only_tag(type).value(), bits().value}; }
  int64_t integer() const { return static_cast<int64_t>(bits().value); }

  // The values that an exit from here would need.
  template <class Visit>
  void for_each_described_value(Visit visit) {
    if (state != nullptr) state->for_each_value(visit);
    for (VirtualCell& cell : virtual_cells) std::ranges::for_each(cell.fields, visit);
  }
  template <class Visit>
  void for_each_use(Visit visit) {
    std::ranges::for_each(inputs, visit);
    for_each_described_value(visit);
  }

  Op op;
  Type type = type::kNone;
  std::vector<Node*> inputs;
  Payload payload;
  FrameState* state = nullptr;
  ExitReason reason;
  std::vector<VirtualCell> virtual_cells;

  // What the passes have learnt about a store. Each fact lets it skip part of the write barrier or of the packing.
  Type old_type = type::kAny;  // Of the value that it overwrites.
  // The old value was checked to be a number, by a check that would exit at a wide integer.
  bool overwrites_checked_number = false;
  bool is_young = false;    // Its container was made or logged after the last possible collection.
  bool logs_whole = false;  // It logs the whole container, so that later stores to it need no barrier.

  bool fits_in_slot = false;  // The value is an integer that is known not to be wide.

  uint32_t origin = 0;
  uint32_t id = 0;  // A node that was built later has a higher one.
  Block* block = nullptr;
  Node* replacement = nullptr;  // Takes its place at the next Graph::resolve_replacements.
};

// From a function's value to its Function. In a callable instance, that lies after the object.
inline int64_t body_offset(const Node* function) {
  return function->is(type::kInstance) ? Function::kEmbeddedOffset : 0;
}

// The same value, before any check.
inline Node* unchecked(Node* node) {
  while (node->op == Op::CheckType) node = node->inputs[0];
  return node;
}

inline Node* resolved(Node* node) {
  while (node->replacement != nullptr) node = node->replacement;
  return node;
}

struct Block {
  bool dominates(const Block* other) const {
    while (other->depth > depth) other = other->dominator;
    return other == this;
  }
  bool is_back_edge_from(const Block* predecessor) const { return predecessor->index >= index; }
  bool is_loop_header() const { return !predecessors.empty() && is_back_edge_from(predecessors.back()); }
  void find_dominator();  // From the forward predecessors.
  void remove_predecessor(const Block* predecessor);

  std::vector<Node*> phis;
  std::vector<Node*> nodes;
  std::vector<Block*> predecessors;  // Back-edges last.
  std::vector<Block*> successors;    // If there are several, each has no other predecessor.
  Block* dominator = nullptr;
  uint32_t depth = 0;
  uint32_t index = 0;
};

// How the code is entered.
struct EntryPoint {
  Code* code = nullptr;
  std::optional<uint32_t> loop_head;  // For on-stack replacement.
  uint32_t parameter_count = 0;
  bool is_variadic = false;
};

class Graph {
 public:
  Node* add(Node node);
  Node* constant(Type type, uint64_t bits);
  Node* constant(Value value) { return constant(tag_bit(value.tag()), value.payload()); }
  Block* add_block() { return &block_storage_.emplace_back(); }
  FrameState* add(FrameState state) { return &states.emplace_back(std::move(state)); }
  const TagTable* add(const TagTable& table) { return &tables_.emplace_back(table); }
  const Cases* add(Cases cases) { return &cases_.emplace_back(std::move(cases)); }

  size_t node_count() const { return nodes_.size(); }
  void resolve_replacements();
  void number_blocks();  // After some have been removed.

  std::string name;
  EntryPoint entry;
  Runtime* runtime = nullptr;
  bool takes_wide_integers = false;  // If not, a check for a number exits at a wide integer: see vm/object/packing.h.
  bool has_only_exact_integers = false;  // No script value is an integer beyond 2^53.
  bool may_hoist_checks = true;
  bool estimates_work = false;         // Polls count down Runtime::work_until_probe.
  bool has_only_static_types = false;  // Then most passes would find nothing.
  bool has_vectors = false;
  bool is_sampled = false;
  bool may_fault = false;         // Its loads and stores may leave bounds to the processor.
  const int64_t* fuel = nullptr;  // If not null, each poll subtracts the work that is likely to follow it.
  std::vector<Block*> blocks;
  std::deque<FrameState> states;
  std::vector<Origin> origins;  // Empty unless it is sampled or may fault.

 private:
  std::deque<Node> nodes_;
  std::deque<Block> block_storage_;
  std::deque<TagTable> tables_;
  std::deque<Cases> cases_;
  std::map<std::pair<Type, uint64_t>, Node*> constants_;
};

}  // namespace weft::jit
