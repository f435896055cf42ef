// Appends nodes to a graph, simplifying them as they come. After a jump there is no current block: nodes that are
// emitted then go nowhere, so callers need not ask at every step.
#pragma once

#include <functional>

#include "jit/graph/graph.h"
#include "jit/graph/memory.h"

namespace weft::jit {

class Assembler {
 public:
  explicit Assembler(Graph& graph) : graph_(graph) { start(graph.add_block()); }

  Graph& graph() const { return graph_; }
  bool is_reachable() const { return current_ != nullptr; }

  Node* emit(Node node);
  Node* emit(Op op, Type type, std::vector<Node*> inputs, int64_t number = 0, const void* pointer = nullptr) {
    return emit({.op = op, .type = type, .inputs = std::move(inputs), .number = number, .pointer = pointer});
  }

  Node* nil() { return graph_.constant(Value::nil()); }
  Node* undefined() { return graph_.constant(Value::undefined()); }
  Node* boolean(bool truth) { return graph_.constant(Value::boolean(truth)); }
  Node* integer(int64_t number) { return graph_.constant(Value::integer(number)); }
  Node* floating(double number) { return graph_.constant(Value::floating(number)); }
  Node* pointer(const void* address) { return graph_.constant(Value::pointer(address)); }

  Node* integer(Op op, Node* left, Node* right) { return emit(op, type::kInteger, {left, right}); }
  Node* floating(Op op, std::vector<Node*> inputs) { return emit(op, type::kFloat, std::move(inputs)); }
  Node* test(Op op, Node* left, Node* right) { return emit(op, type::kBoolean, {left, right}); }
  Node* has_type(Node* value, Type wanted) { return emit(Op::HasType, type::kBoolean, {value}, wanted); }
  Node* is_nil(Node* value) { return has_type(value, type::kNil); }
  Node* negate(Node* condition) { return emit(Op::Not, type::kBoolean, {condition}); }
  Node* both(Node* left, Node* right) { return test(Op::Both, left, right); }
  Node* either(Node* left, Node* right) { return test(Op::Either, left, right); }
  Node* identical(Node* left, Node* right) { return test(Op::Identical, left, right); }
  Node* equals(Node* integer_value, int64_t number) { return identical(integer_value, integer(number)); }
  Node* as(Node* value, Type wanted) { return emit(Op::As, wanted, {value}, wanted); }
  Node* has_null_payload(Node* value) { return identical(as(value, type::kInteger), integer(0)); }
  Node* to_float(Node* number) { return floating(Op::ToFloat, {number}); }
  Node* select(Node* condition, Node* if_true, Node* if_false) {
    return emit(Op::Select, 0, {condition, if_true, if_false});
  }

  Node* load(Node* container, const Field& field, int64_t offset = 0);
  void store(Node* container, const Field& field, Node* value) { emit(Op::Store, 0, {container, value}, 0, &field); }
  Node* has_kind(Node* cell, CellKind kind) { return equals(load(cell, field::kCellKind), static_cast<int64_t>(kind)); }
  Node* load_slot(const Place& place);
  Node* store_slot(const Place& place, Node* value);
  Node* call(const Helper& helper, std::vector<Node*> inputs, Op op = Op::CallHelper) {
    return emit(op, helper.result, std::move(inputs), 0, &helper);
  }

  // Slots of the value stack, counted from the physical frame's base.
  Node* address(int64_t slot) { return emit(Op::Address, type::kPointer, {}, slot); }
  Node* load_register(int64_t slot) { return emit(Op::LoadRegister, type::kAny, {address(slot)}); }
  void store_register(Node* address, Node* value) { emit(Op::StoreRegister, 0, {address, value}); }

  // Control flow is made of loose ends: blocks that still lack their last node. A null one is unreachable.
  Block* suspend() { return std::exchange(current_, nullptr); }
  void resume(Block* loose_end) { current_ = loose_end; }
  Block* fork(Node* condition);  // Goes on where it is false; returns where it is true.
  void join(const std::vector<Block*>& loose_ends);
  Node* phi(std::vector<Node*> inputs);  // In the block that was just joined.
  Node* loop_phi(Node* entry_value);
  static void add_back_edge(Graph& graph, Block* loose_end, Block* header);

  using Arm = std::function<Node*()>;
  Node* if_else(Node* condition, const Arm& if_true, const Arm& if_false);  // Arms without a value give null.

  uint32_t origin = 0;  // Of the nodes to come.

 private:
  void start(Block* block);

  Graph& graph_;
  Block* current_ = nullptr;
};

}  // namespace weft::jit
