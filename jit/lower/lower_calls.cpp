// The calling convention: entry, calls, polls, exits and returns.
#include "jit/graph/helpers.h"
#include "jit/graph/work.h"
#include "jit/lower/lowering.h"
#include "vm/ops/interpreter.h"
#include "vm/ops/operands.h"
#include "vm/stack/walker.h"

namespace weft::jit {
namespace {

constexpr llvm::CallingConv::ID kConvention = llvm::CallingConv::PreserveNone;
constexpr int64_t kHeader = -int64_t{sizeof(FrameHeader)};

// The entry has seen to it that no argument is missing, so the padding is never used.
Value* enter_variadic(Value* arguments, size_t count, size_t parameters) {
  return enter_variadic_frame(arguments, count, parameters, Tag::Nil);
}

}  // namespace

void Lowering::lower_entry() {
  const EntryPoint& entry = graph_.entry;
  thread_ = function_->getArg(0);
  base_ = arguments_ = function_->getArg(1);
  if (entry.loop_head) {
    if (!entry.is_variadic) return;
    llvm::Value* varargs =
        ir_.CreateZExt(ir_.CreateLoad(ir_.getInt32Ty(), offset_from(base_, field::kVarargCount.offset)), i64_);
    llvm::Value* slots = ir_.CreateAdd(varargs, word(entry.parameter_count + kHeaderSlots));
    arguments_ = ir_.CreatePtrAdd(base_, ir_.CreateMul(slots, word(-sizeof(Value))));
    return;
  }

  llvm::Value* count = function_->getArg(2);
  llvm::Value* frame = ir_.CreateIntrinsic(pointer_, llvm::Intrinsic::frameaddress, {ir_.getInt32(0)});
  llvm::Value* used = ir_.CreateSub(ir_.CreatePtrToInt(arguments_, i64_), ir_.CreatePtrToInt(frame, i64_));
  llvm::Value* limit = ir_.CreateLoad(i64_, offset_from(thread_, offsetof(Thread, poll_word)));
  llvm::BasicBlock* slow = new_block();
  llvm::BasicBlock* fast = new_block();
  branch_rarely(ir_.CreateOr(ir_.CreateICmpUGT(used, limit), ir_.CreateICmpULT(count, word(entry.parameter_count))),
                slow, fast);
  continue_in(slow);
  tail_call(import("enter_slowly", helper::address_of(weft_enter_slowly), entry_type_, kConvention), count,
            function_->getArg(3));
  continue_in(fast);
  if (entry.is_variadic) {
    base_ = call("enter_variadic", helper::address_of(enter_variadic), llvm::CallingConv::C, pointer_,
                 {arguments_, count, word(entry.parameter_count)});
  }
}

// A stub saves every register where the walker finds it, so the frame state need not be spilled.
llvm::CallInst* Lowering::call_stub(const Node& node, std::string_view name, void (*stub)()) {
  llvm::FunctionType* type = llvm::FunctionType::get(ir_.getVoidTy(), false);
  llvm::Function* function = import(name, helper::address_of(stub), type, rare_convention_);
  llvm::CallInst* call = call_at_safepoint(node, Continuation::Retry, function, {});
  call->setCallingConv(rare_convention_);
  return call;
}

llvm::BasicBlock* Lowering::exit_block(const Node& node) {
  ExitKey key{node.state, node.reason, {}};
  for (const VirtualCell& cell : node.virtual_cells) {
    std::get<2>(key).insert(std::get<2>(key).end(), cell.fields.begin(), cell.fields.end());
  }
  llvm::BasicBlock*& block = exits_[key];
  if (block != nullptr) return block;
  llvm::IRBuilderBase::InsertPointGuard keep_place(ir_);
  ir_.SetInsertPoint(block = new_block());
  call_stub(node, "exit", weft_exit_stub);
  ir_.CreateUnreachable();
  return block;
}

void Lowering::lower_guard(const Node& node, llvm::Value* condition) {
  llvm::BasicBlock* next = new_block();
  branch_rarely(ir_.CreateNot(condition), exit_block(node), next);
  continue_in(next);
}

void Lowering::store_link(llvm::Value* link, const Node* slots_in_use, uint64_t flags) {
  ir_.CreateStore(base_, link);
  llvm::Value* site =
      ir_.CreateOr(ir_.CreateShl(word_of(slots_in_use), 32), Link::site(FrameKind::Optimized, 0) | flags);
  ir_.CreateStore(site, offset_from(link, offsetof(Link, kind)));
}

void Lowering::return_if_threw(llvm::Value* result_word) {
  if (throw_block_ == nullptr) {
    throw_block_ = new_block();
    llvm::IRBuilder<>(throw_block_)
        .CreateRet(llvm::ConstantStruct::get(returned_, {ir_.getInt64(0), ir_.getInt64(-1)}));
  }
  llvm::BasicBlock* next = new_block();
  branch_rarely(ir_.CreateICmpSLT(result_word, word(0)), throw_block_, next);
  continue_in(next);
}

// Subtracts from the counter, and gives whether it has run out.
llvm::Value* Lowering::count_down(const int64_t* counter, int64_t amount) {
  llvm::Value* left = ir_.CreateSub(ir_.CreateLoad(i64_, constant_address(counter)), word(amount));
  ir_.CreateStore(left, constant_address(counter));
  return ir_.CreateICmpSLT(left, word(0));
}

void Lowering::lower_poll(const Node& node) {
  llvm::Value* must_stop =
      node.poll_kind().is_at_entry
          ? ir_.getFalse()
          : ir_.CreateIsNull(ir_.CreateLoad(i64_, offset_from(thread_, offsetof(Thread, poll_word)), true));
  if (node.poll_kind().charges_turns)
    must_stop = ir_.CreateOr(must_stop, count_down(&graph_.runtime->turns_until_charge, 1));
  if (graph_.fuel != nullptr)
    must_stop = ir_.CreateOr(must_stop, count_down(graph_.fuel, likely_work_from(graph_, *node.block)));
  if (graph_.estimates_work) {
    constexpr int64_t kNodesPerInstruction = 2;
    int64_t instructions = 1 + likely_work_from(graph_, *node.block) / kNodesPerInstruction;
    must_stop = ir_.CreateOr(must_stop, count_down(&graph_.runtime->work_until_probe, instructions));
  }
  rarely(must_stop, [&] {
    store_link(offset_from(thread_, offsetof(Thread, top)), node.inputs[0]);
    return call_stub(node, "poll", weft_poll_stub);
  });
}

Lowering::Lowered Lowering::lower_call(const Node& node) {
  llvm::Value* executable = address_of(node.inputs[2]);
  llvm::Value* arguments = address_of(node.inputs[3]);
  store_link(offset_from(arguments, kHeader), node.inputs[0], node.call_kind().is_tail ? Link::kTailCallBit : 0);
  ir_.CreateStore(body_of(node.inputs[1]), offset_from(arguments, field::kFunction.offset));
  llvm::Value* entry = ir_.CreateLoad(pointer_, offset_from(executable, offsetof(Executable, entry)));
  llvm::Value* returned = call_at_safepoint(node, Continuation::AfterCall, {entry_type_, entry},
                                            {thread_, arguments, word_of(node.inputs[4]), executable});
  llvm::Value* result_word = ir_.CreateExtractValue(returned, 1);
  return_if_threw(result_word);
  publish_base();
  result_counts_[&node] = ir_.CreateLShr(result_word, Returned::kCountShift);
  return {ir_.CreateTrunc(result_word, i8_), ir_.CreateExtractValue(returned, 0)};
}

llvm::Value* Lowering::lower_slow_path(const Node& node) {
  auto [opcode, instruction] = node.slow_instruction();
  llvm::FunctionType* type = llvm::FunctionType::get(i64_, {pointer_, pointer_, pointer_, pointer_}, false);
  llvm::Function* slow_path =
      import(info(opcode).name, helper::address_of(ops::slow_path_of(opcode)), type, kConvention);
  store_link(offset_from(thread_, offsetof(Thread, top)), node.inputs[0]);
  llvm::Value* outcome = call_at_safepoint(node, Continuation::AfterSlowPath, slow_path,
                                           {thread_, offset_from(base_, node.state->base * int64_t{sizeof(Value)}),
                                            constant_address(instruction), constant_address(node.state->code)});
  return_if_threw(outcome);
  publish_base();
  return ir_.CreateICmpEQ(outcome, word(ops::Outcome::kJump));
}

Lowering::Lowered Lowering::lower_helper(const Node& node) {
  using Form = Helper::Form;
  const Helper& helper = *node.helper();
  std::vector<llvm::Value*> arguments;
  auto input = node.inputs.begin();
  for (const Helper::Part& parameter : helper.parameters) {
    if (parameter.type == type::kNone) {
      arguments.push_back(parameter.form == Form::Thread ? thread_ : constant_address(graph_.runtime));
      continue;
    }
    arguments.push_back(parameter.form == Form::Double ? float_of(*input) : word_of(*input));
    if (parameter.form == Form::Tagged) arguments.push_back(ir_.CreateZExt(tag_of(*input), i64_));
    ++input;
  }
  auto call_for = [&](llvm::Type* result) {
    llvm::CallInst* instruction = call(helper.name, helper.address, llvm::CallingConv::C, result, arguments);
    if (effects_of(node).is_pure()) instruction->setDoesNotAccessMemory();
    return instruction;
  };
  if (helper.result.form == Form::Nothing) return {nullptr, call_for(ir_.getVoidTy())};
  if (helper.result.form != Form::Tagged) return {nullptr, call_for(payload_type(node.type))};
  llvm::Value* value = call_for(returned_);
  return {ir_.CreateTrunc(ir_.CreateExtractValue(value, 1), i8_), ir_.CreateExtractValue(value, 0)};
}

void Lowering::lower_return(const Node& node) {
  llvm::Value* result_word = ir_.CreateOr(ir_.CreateShl(word_of(node.inputs[1]), Returned::kCountShift),
                                          ir_.CreateZExt(tag_of(node.inputs[0]), i64_));
  llvm::Value* parts[] = {word_of(node.inputs[0]), result_word};
  ir_.CreateAggregateRet(parts, 2);
}

// The call must have no "deopt" bundle, or LLVM would silently make it a plain call.
void Lowering::tail_call(llvm::Value* entry, llvm::Value* count, llvm::Value* executable) {
  llvm::CallInst* jump = ir_.CreateCall(entry_type_, entry, {thread_, arguments_, count, executable});
  jump->setCallingConv(kConvention);
  jump->setTailCallKind(llvm::CallInst::TCK_MustTail);
  ir_.CreateRet(jump);
}

void Lowering::lower_tail_call(const Node& node) {
  llvm::Value* executable = address_of(node.inputs[1]);
  ir_.CreateStore(word_of(node.inputs[0]), offset_from(arguments_, field::kFunction.offset));
  ir_.CreateStore(ir_.getInt8(1), offset_from(arguments_, kHeader + int64_t{offsetof(Link, tail_called)}));
  tail_call(ir_.CreateLoad(pointer_, offset_from(executable, offsetof(Executable, entry))), word_of(node.inputs[2]),
            executable);
}

}  // namespace weft::jit
