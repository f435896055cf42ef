#include "jit/lower/lowering.h"

#include <llvm/IR/MDBuilder.h>

#include "jit/lower/origins.h"

namespace weft::jit {
namespace {

constexpr const char* kOpaque = "opaque";

}  // namespace

Lowering::Lowering(Graph& graph, llvm::Module& module, CompiledFunction& output, Goal goal)
    : graph_(graph),
      module_(module),
      output_(output),
      goal_(goal),
      rare_convention_(goal == Goal::LlvmWithVectors ? llvm::CallingConv::PreserveMost
                                                     : llvm::CallingConv::PreserveAll),
      ir_(module.getContext()),
      i8_(ir_.getInt8Ty()),
      i64_(ir_.getInt64Ty()),
      double_(ir_.getDoubleTy()),
      pointer_(ir_.getPtrTy()),
      returned_(llvm::StructType::get(i64_, i64_)),
      entry_type_(llvm::FunctionType::get(returned_, {pointer_, pointer_, i64_, pointer_}, false)),
      values_(graph.node_count()),
      is_used_as_float_(graph.node_count()),
      loaded_floats_(graph.node_count()),
      is_storable_(graph.node_count()),
      is_made_storable_(graph.node_count()),
      is_packed_(graph.node_count()),
      is_narrow_(graph.node_count()),
      unpacked_in_(graph.node_count()) {}

llvm::Function& Lowering::run() {
  function_ = llvm::Function::Create(entry_type_, llvm::Function::ExternalLinkage, "function", module_);
  function_->setCallingConv(llvm::CallingConv::PreserveNone);
  function_->addFnAttr(llvm::Attribute::NoUnwind);
  function_->addFnAttr("frame-pointer", "all");
  function_->addFnAttr("no-builtins");
  if (rare_convention_ == llvm::CallingConv::PreserveAll) function_->addFnAttr(llvm::Attribute::NoImplicitFloat);
  if (!graph_.origins.empty()) enable_origins(*function_);
  continue_in(new_block());
  lower_entry();
  publish_base();
  find_packed_values();
  find_storable_floats();
  for (const Block* block : graph_.blocks) {
    blocks_.push_back(new_block());
    for (const Node* node : block->nodes) {
      if ((node->op == Op::CheckType && node->type == type::kFloat) ||
          (node->op == Op::ToFloat && unchecked(node->inputs[0])->op == Op::LoadSlot &&
           !node->inputs[0]->is(type::kInteger)))
        is_used_as_float_[unchecked(node->inputs[0])->id] = true;
    }
  }
  end_of_entry_ = ir_.CreateBr(blocks_[0]);
  for (const Block* block : graph_.blocks) lower_block(*block);
  return *function_;
}

// The packed word's phi; or the payload's, and then the tag's if there is one.
std::vector<llvm::PHINode*>& Lowering::phis_of(const Node& phi) {
  std::vector<llvm::PHINode*>& parts = phis_[&phi];
  if (!parts.empty()) return parts;
  llvm::IRBuilder<> ir(blocks_[phi.block->index]);
  parts.push_back(ir.CreatePHI(payload_type(phi.type), phi.inputs.size()));
  if (is_packed(&phi)) {
    values_[phi.id].packed = parts[0];
    return parts;
  }
  if (!phi.is(type::kBoolean) && !std::has_single_bit(phi.type)) parts.push_back(ir.CreatePHI(i8_, phi.inputs.size()));
  values_[phi.id] = {parts.size() > 1 ? parts[1] : nullptr, parts[0]};
  return parts;
}

void Lowering::lower_goto(const Block& block) {
  const Block& target = *block.successors[0];
  auto position = std::ranges::find(target.predecessors, &block) - target.predecessors.begin();
  std::vector<Lowered> incoming;
  for (const Node* phi : target.phis) {
    const Node* input = phi->inputs[position];
    incoming.push_back(is_packed(phi) ? Lowered{nullptr, packed_of(input)} : convert(input, phi->type));
  }
  for (size_t i = 0; i < incoming.size(); i++) {
    std::vector<llvm::PHINode*>& parts = phis_of(*target.phis[i]);
    parts[0]->addIncoming(incoming[i].payload, ir_.GetInsertBlock());
    if (parts.size() > 1) parts[1]->addIncoming(incoming[i].tag, ir_.GetInsertBlock());
  }
  ir_.CreateBr(blocks_[target.index]);
}

void Lowering::lower_block(const Block& block) {
  block_ = &block;
  continue_in(blocks_[block.index]);
  for (Node* node : block.nodes) {
    bool may_fault = node->op == Op::Primitive && node->primitive_use().may_fault;
    if (node->origin != 0 && (graph_.is_sampled || may_fault))
      ir_.SetCurrentDebugLocation(location_for(*function_, node->origin));
    values_[node->id] = lower(*node);
    if (is_made_storable_[node->id]) values_[node->id] = made_storable(*node, values_[node->id]);
  }
}

void Lowering::lower_switch(const Node& node) {
  const Cases& cases = *node.cases();
  const std::vector<Block*>& successors = node.block->successors;
  llvm::SwitchInst* choice = ir_.CreateSwitch(word_of(node.inputs[0]), blocks_[successors.back()->index], cases.size());
  for (size_t i = 0; i < cases.size(); i++) choice->addCase(ir_.getInt64(cases[i]), blocks_[successors[i]->index]);
}

Lowering::Lowered Lowering::lower(const Node& node) {
  const std::vector<Node*>& inputs = node.inputs;
  auto slot_from = [&](llvm::Value* first) {
    return offset_from(first, node.stack_slot().index * int64_t{sizeof(Value)});
  };
  switch (node.op) {
    case Op::Address: return {nullptr, slot_from(base_)};
    case Op::ArgumentAddress: return {nullptr, slot_from(arguments_)};
    case Op::CheckType:
      if (is_packed(&node)) return lower_packed_check(node);
      if (node.state != nullptr) lower_guard(node, test_type(inputs[0], node.wanted().type));
      return convert(inputs[0], node.type);
    case Op::Cast: return lower_cast(node);
    case Op::NewObject: return {nullptr, lower_new_object(node)};
    case Op::NewSlotArray: return {nullptr, lower_new_slot_array(node)};
    case Op::NewCell: return {nullptr, lower_new_cell(node)};
    case Op::NewBox: return {nullptr, lower_new_box(node)};
    case Op::NewClosure: return {nullptr, lower_closure(node)};
    case Op::Narrow: return lower_narrow(node);
    case Op::LoadRaw:
    case Op::StoreRaw: return {nullptr, lower_raw_access(node)};
    case Op::Primitive: return {nullptr, lower_primitive(node)};
    case Op::Select: return lower_select(node);
    case Op::LookUpByTag: return {nullptr, lower_tag_table(node)};
    case Op::ResultCount: return {nullptr, result_counts_.at(unchecked(inputs[0]))};
    case Op::CallHelper: return lower_helper(node);
    case Op::Load: return lower_load(node);
    case Op::LoadSlot: return lower_load_slot(node);
    case Op::LoadRegister: return load_value(address_of(inputs[0]), node);
    case Op::Border: return {nullptr, lower_border(node)};
    case Op::Call: return lower_call(node);
    case Op::SlowPath: return {nullptr, lower_slow_path(node)};
    case Op::Store: lower_store(node); break;
    case Op::Count: lower_count(node); break;
    case Op::StoreSlot: lower_store_slot(node); break;
    case Op::StoreRegister: store_value(address_of(inputs[0]), inputs[1]); break;
    case Op::Guard: lower_guard(node, truth_of(inputs[0])); break;
    case Op::Poll: lower_poll(node); break;
    case Op::Goto: lower_goto(*node.block); break;
    case Op::Branch:
      ir_.CreateCondBr(truth_of(inputs[0]), blocks_[node.block->successors[0]->index],
                       blocks_[node.block->successors[1]->index]);
      break;
    case Op::Switch: lower_switch(node); break;
    case Op::Exit: ir_.CreateBr(exit_block(node)); break;
    case Op::Return: lower_return(node); break;
    case Op::TailCall: lower_tail_call(node); break;
    default: return {nullptr, lower_arithmetic(node)};
  }
  return {};
}

// The quick back end takes the blocks in the order that they stand in, so that is kept as the graph's is.
void Lowering::continue_in(llvm::BasicBlock* block) {
  if (block != &function_->back()) block->moveAfter(&function_->back());
  ir_.SetInsertPoint(block);
}

void Lowering::branch_rarely(llvm::Value* condition, llvm::BasicBlock* rare, llvm::BasicBlock* usual) {
  ir_.CreateCondBr(condition, rare, usual, llvm::MDBuilder(module_.getContext()).createUnlikelyBranchWeights());
}

llvm::Value* Lowering::rarely(llvm::Value* condition, llvm::function_ref<llvm::Value*()> body, llvm::Value* usual) {
  llvm::BasicBlock* before = ir_.GetInsertBlock();
  llvm::BasicBlock* rare = new_block();
  llvm::BasicBlock* after = new_block();
  branch_rarely(condition, rare, after);
  continue_in(rare);
  side_path_depth_++;
  llvm::Value* unusual = body();
  side_path_depth_--;
  rare = ir_.GetInsertBlock();
  ir_.CreateBr(after);
  continue_in(after);
  if (usual == nullptr) return nullptr;
  llvm::PHINode* result = ir_.CreatePHI(usual->getType(), 2);
  result->addIncoming(usual, before);
  result->addIncoming(unusual, rare);
  return result;
}

llvm::Value* Lowering::opaque(llvm::Value* bits) {
  auto* identity = llvm::cast<llvm::Function>(module_.getOrInsertFunction(kOpaque, i64_, i64_).getCallee());
  identity->setDoesNotAccessMemory();
  identity->setDoesNotThrow();
  identity->setWillReturn();
  return ir_.CreateCall(identity, bits);
}

void Lowering::after_passes(llvm::Module& module) {
  llvm::Function* identity = module.getFunction(kOpaque);
  while (identity != nullptr && !identity->use_empty()) {
    auto* call = llvm::cast<llvm::CallInst>(identity->user_back());
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
}

llvm::Function* Lowering::import(std::string_view name, const void* address, llvm::FunctionType* type,
                                 llvm::CallingConv::ID convention) {
  std::string symbol = "weft." + std::string(name);
  while (output_.object.imports.try_emplace(symbol, address).first->second != address) symbol += '_';
  auto* function = llvm::cast<llvm::Function>(module_.getOrInsertFunction(symbol, type).getCallee());
  function->setCallingConv(convention);
  function->setDSOLocal(true);
  return function;
}

llvm::CallInst* Lowering::call(std::string_view name, const void* address, llvm::CallingConv::ID convention,
                               llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments) {
  std::vector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::CallInst* instruction =
      ir_.CreateCall(import(name, address, llvm::FunctionType::get(result, types, false), convention), arguments);
  instruction->setCallingConv(convention);
  return instruction;
}

}  // namespace weft::jit
