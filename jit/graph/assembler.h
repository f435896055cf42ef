// Appends nodes to a graph, simplifying them as they come. After a jump there is no current block: nodes that are
// emitted then go nowhere, so callers need not ask at every step.
#pragma once

#include <functional>

#include "jit/graph/effects.h"

namespace weft::jit {

class Assembler {
 public:
  explicit Assembler(Graph& graph) : graph_(graph) { start(graph.add_block()); }

  Graph& graph() const { return graph_; }
  bool is_reachable() const { return current_ != nullptr; }

  // The node's type follows from its operation, inputs and payload.
  Node* emit(Node node);
  Node* emit(Op op, std::vector<Node*> inputs, Payload payload = {}) {
    return emit({.op = op, .inputs = std::move(inputs), .payload = payload});
  }

  Node* nil() { return graph_.constant(Value::nil()); }
  Node* undefined() { return graph_.constant(Value::undefined()); }
  Node* boolean(bool truth) { return graph_.constant(Value::boolean(truth)); }
  Node* integer(int64_t number) { return graph_.constant(Value::integer(number)); }
  Node* int32(uint32_t bits) { return graph_.constant(type::kInt32, bits); }
  Node* floating(double number) { return graph_.constant(Value::floating(number)); }
  Node* pointer(const void* address) { return graph_.constant(Value::pointer(address)); }

  Node* has_type(Node* value, Type wanted) { return emit(Op::HasType, {value}, Wanted{wanted}); }
  Node* is_nil(Node* value) { return has_type(value, type::kNil); }
  Node* negate(Node* condition) { return emit(Op::Not, {condition}); }
  Node* both(Node* left, Node* right) { return emit(Op::Both, {left, right}); }
  Node* either(Node* left, Node* right) { return emit(Op::Either, {left, right}); }
  Node* identical(Node* left, Node* right) { return emit(Op::Identical, {left, right}); }
  Node* equals(Node* integer_value, int64_t number) { return identical(integer_value, integer(number)); }
  Node* cast(Node* value, Type wanted) { return emit(Op::Cast, {value}, Wanted{wanted}); }
  Node* has_null_payload(Node* value) { return identical(cast(value, type::kInteger), integer(0)); }
  Node* to_float(Node* number) { return emit(Op::ToFloat, {number}); }
  Node* select(Node* condition, Node* if_true, Node* if_false) {
    return emit(Op::Select, {condition, if_true, if_false});
  }

  // An immutable field of a constant is read at compile time.
  Node* load(Node* container, const Field& field, int64_t offset = 0);
  void store(Node* container, const Field& field, Node* value) {
    emit(Op::Store, {container, value}, FieldAccess{&field});
  }
  Node* has_kind(Node* cell, CellKind kind) { return equals(load(cell, field::kCellKind), static_cast<int64_t>(kind)); }
  // Loads a byte of a narrow string. This is never folded at compile time, since a constant index may be out of range.
  Node* load_byte(Node* string, Node* index, int64_t offset = 0) {
    return emit(Op::Load, {emit(Op::Offset, {string, index})}, FieldAccess{&field::kByte, offset});
  }
  Node* load_slot(const Place& place);
  Node* store_slot(const Place& place, Node* value);
  Node* call(const Helper& helper, std::vector<Node*> inputs) {
    return emit(Op::CallHelper, std::move(inputs), &helper);
  }

  // Slots of the value stack, counted from the physical frame's base.
  Node* address(int64_t slot) { return emit(Op::Address, {}, StackSlot{slot}); }
  Node* argument_address(int64_t slot) { return emit(Op::ArgumentAddress, {}, StackSlot{slot}); }
  Node* load_register(int64_t slot) { return emit(Op::LoadRegister, {address(slot)}); }
  void store_register(Node* address, Node* value) { emit(Op::StoreRegister, {address, value}); }

  // Control flow is made of loose ends: blocks that still lack their last node. A null one is unreachable.
  Block* suspend() { return std::exchange(current_, nullptr); }
  void resume(Block* loose_end) { current_ = loose_end; }
  Block* fork(Node* condition);                          // Continues on the false path, and returns the true path.
  std::vector<Block*> fork(Node* integer, Cases cases);  // One for each case, and a last for any other number.
  void join(const std::vector<Block*>& loose_ends);
  Node* phi(std::vector<Node*> inputs);  // In the block that was just joined.
  Node* loop_phi(Node* entry_value);
  static void add_back_edge(Graph& graph, Block* loose_end, Block* header);

  using Arm = std::function<Node*()>;
  Node* if_else(Node* condition, const Arm& if_true, const Arm& if_false);  // Arms without a value give null.

  uint32_t origin = 0;  // Given to each node that is emitted from now on.

 private:
  void start(Block* block);

  Graph& graph_;
  Block* current_ = nullptr;
};

}  // namespace weft::jit
