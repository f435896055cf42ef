// Turns LLVM's instructions into a Program, in the order that they stand in.
//
// Every instruction is translated. A user that can absorb an instruction, as a branch can absorb a comparison, reads
// that instruction's operands directly. Whatever this leaves unused is removed later.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include "jit/quick/compiler.h"

namespace weft::jit::quick {

class Selector {
 public:
  Selector(llvm::Function& function, const ObjectCode::Imports& imports) : function_(function), imports_(imports) {}
  Program run();

 private:
  struct Edge {
    llvm::BasicBlock *from, *to;
    bool is_rare = false;
  };

  // select_control.cpp
  void select_block(llvm::BasicBlock& block);
  void select_terminator(llvm::Instruction& terminator);
  void select_cases(llvm::SwitchInst& choice, std::span<const std::pair<int64_t, llvm::BasicBlock*>> cases);
  void begin(uint32_t index);
  std::pair<Edge, Edge> edges_of(llvm::BranchInst& branch) const;
  Edge shortened(Edge edge) const;
  void go(Edge edge);
  void branch(llvm::Value* condition, Edge if_true, Edge if_false);
  void jump_if(llvm::Value* condition, bool sense, Edge edge);
  void take(Instruction jump, Edge edge);
  void take(Instruction jump, uint32_t index, bool is_rare);

  // select_values.cpp
  Id id_of(llvm::Value* value);
  Id part_of(llvm::Value* pair, unsigned index);
  Id select_value(llvm::Operator& operation);
  Id select_arithmetic(llvm::Operator& operation, Opcode opcode);
  Id select_cast(llvm::Operator& cast);
  Id select_intrinsic(llvm::CallInst& call);
  Id select_call(llvm::CallInst& call);
  Id round(Opcode opcode, const char* function, Id number);
  Instruction access(Opcode opcode, llvm::Value* address);
  Instruction test(Opcode opcode, llvm::Value* condition, bool sense = true);

  Id add_variable(Bank bank);
  Id constant(uint64_t bits, Bank bank = Bank::Integer);
  Range add_list(std::span<const Id> ids);
  void emit(Instruction instruction);
  Id emit(Instruction instruction, Bank result);
  uint32_t position() const { return static_cast<uint32_t>(program_.instructions.size()); }

  llvm::Function& function_;
  const ObjectCode::Imports& imports_;
  Program program_;
  llvm::DenseMap<const llvm::Value*, Id> ids_;  // A call's second result has the Id after its first.
  llvm::DenseMap<const llvm::BasicBlock*, uint32_t> indices_;
  bool is_rare_ = false;
  uint32_t origin_ = 0;
};

Bank bank_of(const llvm::Value* value);
// Something that is plainly the same as the instruction, or null.
llvm::Value* simpler_form(llvm::Instruction& instruction);

}  // namespace weft::jit::quick
