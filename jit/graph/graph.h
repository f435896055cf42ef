// The optimizer's graph: typed SSA in basic blocks.
//
// Every node is a value, and its type is the set of tags that it may have. There are no boxing operations: a node with
// one possible tag is lowered as a bare payload, so to infer types is to unbox. Raw addresses have the type Pointer.
//
// Blocks are kept in an order where only back-edges go backwards, and a loop's blocks lie together. Once the graph is
// built, nothing reads the heap through it: its cells are mere numbers.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "jit/graph/operation.h"
#include "vm/bytecode/feedback.h"
#include "vm/object/function.h"
#include "vm/stack/thread.h"

namespace weft {
struct Code;
}

namespace weft::jit {

using Type = TagSet;

namespace type {
inline constexpr Type kNil = tag_bit(Tag::Nil), kFalse = tag_bit(Tag::False), kTrue = tag_bit(Tag::True),
                      kInteger = tag_bit(Tag::Integer), kFloat = tag_bit(Tag::Float), kPointer = tag_bit(Tag::Pointer),
                      kString = tag_bit(Tag::String), kObject = tag_bit(Tag::Object),
                      kFunction = tag_bit(Tag::Function), kUserdata = tag_bit(Tag::Userdata),
                      kThread = tag_bit(Tag::Thread), kBox = tag_bit(Tag::Box), kAbsent = tag_bit(Tag::Absent);
inline constexpr Type kUndefined = tag_bit(Tag::Undefined), kNull = tag_bit(Tag::Null),
                      kJsObject = tag_bit(Tag::Instance), kSymbol = tag_bit(Tag::Symbol),
                      kBigInt = tag_bit(Tag::BigInt), kNewTarget = tag_bit(Tag::NewTarget);
inline constexpr Type kBoolean = kFalse | kTrue, kNumber = kInteger | kFloat, kNullish = kUndefined | kNull;
inline constexpr Type kWithoutPayload = kNil | kBoolean | kNullish;
inline constexpr Type kCell =
    kString | kObject | kFunction | kUserdata | kThread | kBox | kJsObject | kSymbol | kBigInt | kNewTarget;
inline constexpr Type kAny = kWithoutPayload | kNumber | kPointer | kCell;
}  // namespace type

constexpr bool is_subset(Type part, Type whole) { return (part & ~whole) == 0; }
constexpr std::optional<Tag> only_tag(Type type) {
  return std::has_single_bit(type) ? std::optional(static_cast<Tag>(std::countr_zero(type))) : std::nullopt;
}

using TagTable = std::array<uint64_t, kTagLimit>;  // A payload for each tag.

struct Block;
struct Node;

// One frame at one instruction. It becomes a FrameRecord.
struct FrameState {
  struct Register {
    uint32_t index;
    Node* value;  // Null if it is at home.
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

// The instruction that a node comes from, for a sampler. Origins are known by index, and 0 is none.
struct Origin {
  const Code* code;
  uint32_t instruction;
  uint32_t caller;
};

// What taking an exit teaches.
struct ExitReason {
  enum Kind : uint8_t {
    kFeedback,   // The lower tier will record what went wrong.
    kUnreached,  // Likewise; the code there had never run.
    kGuess,      // Nothing records it, so the instruction is to be compiled without guesses from now on.
    kPlanned,    // Nothing: the code stays valid.
  };

  auto operator<=>(const ExitReason&) const = default;

  Kind kind = kFeedback;
  Code* code = nullptr;  // Of a guess.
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
  bool is_allocation() const { return op >= Op::NewObject && op <= Op::NewClosure; }
  Value constant() const { return {static_cast<Tag>(std::countr_zero(type)), static_cast<uint64_t>(number)}; }
  template <class T>
  T* pointer_as() const {
    return static_cast<T*>(const_cast<void*>(pointer));
  }

  Op op;
  Type type = 0;
  std::vector<Node*> inputs;
  int64_t number = 0;
  const void* pointer = nullptr;
  FrameState* state = nullptr;
  ExitReason reason;
  std::vector<VirtualCell> virtual_cells;

  Type old_type = type::kAny;  // Of what a store overwrites.
  bool is_young = false;       // A store's container is newer than any collection.
  bool prefers_float = false;  // A load that is mostly used as a float.

  uint32_t origin = 0;
  uint32_t id = 0;
  Block* block = nullptr;
  Node* replacement = nullptr;
};

// A function is named by its value. In a JavaScript one, the Function lies after the object.
inline int64_t body_offset(const Node* function) {
  return function->is(type::kJsObject) ? Function::kEmbeddedOffset : 0;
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
  std::vector<Block*> successors;  // A Branch goes to the first if its input holds. Each then has no other predecessor.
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
  Node* constant(Value value);
  Block* add_block() { return &block_storage_.emplace_back(); }
  FrameState* add(FrameState state) { return &states.emplace_back(std::move(state)); }
  const TagTable* add(const TagTable& table) { return &tables_.emplace_back(table); }

  size_t node_count() const { return nodes_.size(); }
  void resolve_replacements();

  std::string name;
  EntryPoint entry;
  Runtime* runtime = nullptr;
  std::vector<Block*> blocks;
  std::deque<FrameState> states;
  std::vector<Origin> origins;  // Empty unless they are wanted.

 private:
  std::deque<Node> nodes_;
  std::deque<Block> block_storage_;
  std::deque<TagTable> tables_;
  std::map<std::pair<Tag, uint64_t>, Node*> constants_;
};

std::string print(const Graph& graph);

}  // namespace weft::jit
