// Turns a graph into one LLVM function. The graph has already done all that takes knowledge of the language or the
// heap, so the IR is plain, with no alias information: LLVM is here for instruction selection and register allocation.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "jit/graph/effects.h"
#include "jit/lower/backend.h"
#include "jit/lower/primitive_lowering.h"

namespace weft::jit {

class Lowering final : PrimitiveLowering {
 public:
  enum class Goal : uint8_t { Quick, Llvm, LlvmWithVectors };

  // A safepoint's index in `output` is its ID in the stack map. Until the stack map has been read, each location in a
  // safepoint holds an index into the call's "deopt" bundle in place of a register's number.
  Lowering(Graph& graph, llvm::Module& module, CompiledFunction& output, Goal goal);
  llvm::Function& run();
  static void after_passes(llvm::Module& module);

 private:
  // The payload is an i1 for a boolean, LLVM's own type for a float or a machine type, and otherwise an i64. The tag is
  // null if the type tells it. A value that comes from a slot has its packed word too, or only that.
  struct Lowered {
    llvm::Value* tag = nullptr;
    llvm::Value* payload = nullptr;
    llvm::Value* packed = nullptr;
  };
  // A value packed for a slot. If `fails` is true at run time, the value needs a cell of its own and `word` is wrong.
  // `fails` is null if that cannot happen.
  struct Packing {
    llvm::Value* word;
    llvm::Value* fails = nullptr;
  };
  using ExitKey = std::tuple<FrameState*, ExitReason, std::vector<Node*>>;
  class SafepointWriter;

  // lowering.cpp
  void lower_block(const Block& block);
  void lower_goto(const Block& block);
  void lower_switch(const Node& node);
  Lowered lower(const Node& node);
  std::vector<llvm::PHINode*>& phis_of(const Node& phi);

  // lower_values.cpp
  llvm::Value* tag_of(const Node* node);
  llvm::Value* word_of(const Node* node);
  llvm::Value* body_of(const Node* function);
  llvm::Value* float_of(const Node* node);
  llvm::Value* machine_value_of(const Node* node, Type type);
  llvm::Type* payload_type(Type type);
  llvm::Value* truth_of(const Node* node);
  llvm::Value* address_of(const Node* node, int64_t offset = 0) { return offset_from(word_of(node), offset); }
  llvm::Value* offset_from(llvm::Value* address, int64_t offset);
  Lowered convert(const Node* node, Type type);
  llvm::Value* test_tag(llvm::Value* tag, Type possible, Type wanted);
  llvm::Value* test_type(const Node* node, Type wanted);
  llvm::Value* lower_arithmetic(const Node& node);
  llvm::Value* scale_up(llvm::Value* integer, int places);
  llvm::Value* lower_division(const Node& node);
  llvm::Value* lower_shift(const Node& node);
  llvm::Value* lower_to_float(const Node& node);
  Lowered lower_narrow(const Node& node);
  llvm::Value* identical_parts(const Node* left, const Node* right);
  Lowered lower_cast(const Node& node);
  Lowered lower_select(const Node& node);
  llvm::Value* lower_tag_table(const Node& node);

  // lower_primitives.cpp
  llvm::Value* lower_primitive(const Node& node);
  void publish_base();
  llvm::IRBuilder<>& ir() override { return ir_; }
  bool is_quick() const override { return goal_ == Goal::Quick; }
  llvm::Value* call_pure(std::string_view name, const void* function, llvm::Type* result,
                         llvm::ArrayRef<llvm::Value*> arguments) override;
  llvm::Value* lasting_pointer(uint64_t address) override;

  // lower_packing.cpp
  void find_packed_values();
  bool is_packed(const Node* node) const { return is_packed_[node->id]; }
  bool is_only_packed(const Node* node) const;  // Its tag and payload are made when they are asked for.
  llvm::Value* has_code(llvm::Value* packed, uint16_t first, uint16_t last);
  llvm::Value* holds_cell(llvm::Value* packed);
  llvm::Value* has_rare_tag(llvm::Value* packed, Tag tag);
  llvm::Value* packed_has_tag_in(llvm::Value* packed, Type tags, Type possible);
  llvm::Value* test_packed(const Node* node, Type wanted);
  llvm::Value* payload_in(llvm::Value* packed);
  llvm::Value* plain_tag_in(llvm::Value* packed);
  llvm::Value* turned(llvm::Value* stored);
  llvm::Value* turned_back(llvm::Value* packed);
  llvm::Value* rare_address_in(llvm::Value* packed);
  llvm::Value* wide_payload_in(llvm::Value* packed);
  // These may start new LLVM blocks, and so may any function that asks for a tag or a payload.
  Lowered unpack_common(llvm::Value* packed, Type type);
  Lowered unpacked(const Node* node);
  llvm::Value* payload_as(const Node* node, Type type);
  Lowered lower_packed_check(const Node& check);
  llvm::Value* packed_identical(const Node* left, const Node* right);
  llvm::Value* plain_word_of(const Node* node, llvm::Value* tag);
  llvm::Value* packed_of(const Node* node);  // The node must be packed, or cheap to pack.
  Packing pack(const Node* node);

  // lower_nans.cpp
  void find_storable_floats();
  llvm::Value* storable(llvm::Value* number);
  Lowered made_storable(const Node& node, Lowered value);

  // lower_memory.cpp
  Lowered lower_load_slot(const Node& node);
  Lowered load_value(llvm::Value* address, const Node& node);
  void store_value(llvm::Value* address, const Node* value);
  Lowered lower_load(const Node& node);
  void lower_store(const Node& node);
  void lower_count(const Node& node);
  llvm::Value* slot_address(const Node& access);
  llvm::Value* has_state(llvm::Value* cell, uint16_t bit);
  llvm::Value* needs_log(const Node& store, llvm::Value* stored);
  void lower_store_slot(const Node& node);
  llvm::Value* prepare_store(const Node* value, llvm::Value* holder, llvm::Value* offset, llvm::Value* index);
  llvm::Value* lower_raw_access(const Node& node);
  llvm::Value* lower_border(const Node& node);

  // lower_allocation.cpp
  llvm::Value* allocate(size_t bytes, CellKind kind, size_t detail);
  void initialize(llvm::Value* cell, size_t offset, llvm::Value* value);
  void initialize_with_nil(llvm::Value* cell, size_t offset, size_t count);
  llvm::Value* lower_new_cell(const Node& node);
  llvm::Value* lower_closure(const Node& node);
  llvm::Value* lower_new_object(const Node& node);
  llvm::Value* lower_new_slot_array(const Node& node);
  llvm::Value* lower_new_box(const Node& node);
  llvm::Value* pack_wide(const Node* integer);

  // lower_calls.cpp
  void lower_entry();
  void lower_guard(const Node& node, llvm::Value* condition);
  llvm::CallInst* call_stub(const Node& node, std::string_view name, void (*stub)());
  llvm::BasicBlock* exit_block(const Node& node);
  void lower_poll(const Node& node);
  llvm::Value* count_down(const int64_t* counter, int64_t amount);
  Lowered lower_call(const Node& node);
  llvm::Value* lower_slow_path(const Node& node);
  Lowered lower_helper(const Node& node);
  void lower_return(const Node& node);
  void lower_tail_call(const Node& node);
  void tail_call(llvm::Value* entry, llvm::Value* count, llvm::Value* executable);
  void store_link(llvm::Value* link, const Node* slots_in_use, uint64_t flags = 0);
  void return_if_threw(llvm::Value* word);

  // lower_safepoints.cpp
  llvm::CallInst* call_at_safepoint(const Node& node, Continuation continuation, llvm::FunctionCallee callee,
                                    llvm::ArrayRef<llvm::Value*> arguments);

  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(module_.getContext(), "", function_); }
  void continue_in(llvm::BasicBlock* block);
  void branch_rarely(llvm::Value* condition, llvm::BasicBlock* rare, llvm::BasicBlock* usual);
  // Runs `body` out of line if the condition holds. With a `usual` value, returns that or the body's.
  llvm::Value* rarely(llvm::Value* condition, llvm::function_ref<llvm::Value*()> body, llvm::Value* usual = nullptr);
  llvm::Function* import(std::string_view name, const void* address, llvm::FunctionType* type,
                         llvm::CallingConv::ID convention);
  llvm::CallInst* call(std::string_view name, const void* address, llvm::CallingConv::ID convention, llvm::Type* result,
                       llvm::ArrayRef<llvm::Value*> arguments);
  llvm::Value* opaque(llvm::Value* bits);  // The same bits, hidden from LLVM's passes.
  llvm::Value* tag_constant(Tag tag) { return ir_.getInt8(static_cast<uint8_t>(tag)); }
  llvm::Value* word(uint64_t value) { return ir_.getInt64(value); }
  llvm::Value* constant_address(const void* address) {
    return offset_from(word(reinterpret_cast<uint64_t>(address)), 0);
  }

  Graph& graph_;
  llvm::Module& module_;
  CompiledFunction& output_;
  const Goal goal_;
  // The convention for calls on rare paths. The stubs preserve every register, but only the low number of a vector, so
  // code that has vectors must save them itself.
  const llvm::CallingConv::ID rare_convention_;
  llvm::IRBuilder<> ir_;
  llvm::Type* i8_;
  llvm::Type* i64_;
  llvm::Type* double_;
  llvm::Type* pointer_;
  llvm::StructType* returned_;
  llvm::FunctionType* entry_type_;
  llvm::Function* function_ = nullptr;

  llvm::Value* thread_ = nullptr;
  llvm::Value* arguments_ = nullptr;
  llvm::Value* base_ = nullptr;
  llvm::Instruction* end_of_entry_ = nullptr;
  std::map<uint64_t, llvm::Value*> lasting_pointers_;
  llvm::BasicBlock* throw_block_ = nullptr;
  std::vector<Lowered> values_;
  std::vector<bool> is_used_as_float_;       // By node. Such a value is loaded straight into a floating-point register.
  std::vector<llvm::Value*> loaded_floats_;  // For such a load from a slot.
  std::vector<bool> is_storable_;            // By node. Any NaN that it gives is one that a slot may hold.
  std::vector<bool> is_made_storable_;
  std::vector<bool> is_packed_;
  std::vector<bool> is_narrow_;            // It has been checked not to be wide.
  std::vector<const Block*> unpacked_in_;  // Where the tag and the payload in `values_` were made from the word.
  const Block* block_ = nullptr;
  int side_path_depth_ = 0;  // Above 0, the code at hand does not dominate the rest of its block.
  std::vector<llvm::BasicBlock*> blocks_;
  std::map<const Node*, std::vector<llvm::PHINode*>> phis_;
  std::map<const Node*, llvm::Value*> result_counts_;
  std::map<ExitKey, llvm::BasicBlock*> exits_;
};

}  // namespace weft::jit
