// Blocks, jumps and returns.
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>

#include "jit/quick/selector.h"

namespace weft::jit::quick {
namespace {

using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace): patterns are unreadable otherwise.

// Such a block only chooses a path by the truth that it is given, so whoever comes there can choose for itself.
struct PassedTruth {
  llvm::PHINode* phi = nullptr;
  bool is_negated = false;
};

PassedTruth passed_truth(llvm::BasicBlock& block) {
  auto* phi = llvm::dyn_cast<llvm::PHINode>(&block.front());
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (phi == nullptr || !phi->hasOneUse() || branch == nullptr || !branch->isConditional()) return {};
  llvm::Instruction* second = phi->getNextNode();
  if (second == branch && branch->getCondition() == phi) return {phi};
  bool negates = second->getNextNode() == branch && branch->getCondition() == second && second->hasOneUse() &&
                 match(second, m_Not(m_Specific(phi)));
  return negates ? PassedTruth{phi, true} : PassedTruth{};
}

bool is_exit(const llvm::BasicBlock& block) { return llvm::isa<llvm::UnreachableInst>(block.getTerminator()); }

}  // namespace

Program select(llvm::Function& function, const ObjectCode::Imports& imports) {
  return Selector(function, imports).run();
}

Program Selector::run() {
  size_t size = 0;
  for (const llvm::BasicBlock& block : function_) size += block.size();
  ids_.reserve(size);
  program_.instructions.reserve(size + size / 2);
  program_.variables.reserve(2 * size);
  for (llvm::BasicBlock& block : function_) {
    indices_[&block] = static_cast<uint32_t>(program_.blocks.size());
    program_.blocks.push_back({.is_dead_end = is_exit(block)});
  }
  // A return that is only ever reached rarely may stand anywhere, as an exit does.
  for (llvm::BasicBlock& block : function_) {
    auto is_rarely_from = [&](llvm::BasicBlock* from) {
      auto* branch = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
      return branch != nullptr && branch->isConditional() && branch->getSuccessor(0) == &block &&
             edges_of(*branch).first.is_rare;
    };
    if (llvm::succ_empty(&block) && !block.isEntryBlock() && block.phis().empty() &&
        llvm::all_of(llvm::predecessors(&block), is_rarely_from))
      program_.blocks[indices_[&block]].is_dead_end = true;
  }

  std::vector<Id> parameters;
  for (llvm::Argument& argument : function_.args()) parameters.push_back(ids_[&argument] = add_variable(Bank::Integer));
  program_.blocks[0] = {.parameters = add_list(parameters), .first_edge = 0, .edge_count = 1, .is_rare = false};
  for (bool wants_dead_ends : {false, true}) {
    program_.dead_ends_begin = position();
    for (uint32_t index = 0; llvm::BasicBlock & block : function_) {
      const Block& own = program_.blocks[index++];
      if (own.edge_count != 0 && own.is_dead_end == wants_dead_ends) select_block(block);
    }
  }
  return std::move(program_);
}

void Selector::begin(uint32_t index) {
  Block& block = program_.blocks[index];
  block.position = position();
  is_rare_ = block.is_rare;
  for (Id parameter : program_[block.parameters]) program_.variables[parameter].defined_at = position();
  emit({.opcode = Opcode::Begin, .number = static_cast<int32_t>(index)});
}

void Selector::select_block(llvm::BasicBlock& block) {
  begin(indices_[&block]);
  for (llvm::Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
    if (const llvm::DebugLoc& location = instruction.getDebugLoc()) origin_ = location.getLine();
    if (instruction.isTerminator()) {
      select_terminator(instruction);
    } else if (llvm::Value* simpler = simpler_form(instruction)) {
      instruction.replaceAllUsesWith(simpler);
    } else {
      Id id = select_value(llvm::cast<llvm::Operator>(instruction));
      ids_[&instruction] = id;
    }
  }
}

void Selector::select_terminator(llvm::Instruction& terminator) {
  llvm::BasicBlock* block = terminator.getParent();
  if (auto* jump = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
    if (jump->isUnconditional()) return go({block, jump->getSuccessor(0)});
    auto [if_true, if_false] = edges_of(*jump);
    branch(jump->getCondition(), if_true, if_false);
  } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
    std::vector<std::pair<int64_t, llvm::BasicBlock*>> cases;
    for (auto& each : choice->cases()) cases.emplace_back(each.getCaseValue()->getSExtValue(), each.getCaseSuccessor());
    std::ranges::sort(cases);
    select_cases(*choice, cases);
  } else if (llvm::isa<llvm::ReturnInst>(terminator) && block->getTerminatingMustTailCall() == nullptr) {
    emit({.opcode = Opcode::Return,
          .inputs = {part_of(terminator.getOperand(0), 0), part_of(terminator.getOperand(0), 1)}});
  }
}

// Finds the case by binary search.
void Selector::select_cases(llvm::SwitchInst& choice, std::span<const std::pair<int64_t, llvm::BasicBlock*>> cases) {
  constexpr size_t kMostInARow = 3;
  auto jump_if = [&](Test test, int64_t key) {
    return Instruction{.opcode = Opcode::JumpIf, .test = test, .inputs = {id_of(choice.getCondition()), constant(key)}};
  };
  if (cases.size() <= kMostInARow) {
    for (auto [key, target] : cases) take(jump_if(Test::Equal, key), shortened({choice.getParent(), target}));
    return go({choice.getParent(), choice.getDefaultDest()});
  }
  size_t half = cases.size() / 2;
  auto upper = static_cast<uint32_t>(program_.blocks.size());
  program_.blocks.emplace_back();
  take(jump_if(Test::GreaterEqual, cases[half].first), upper, false);
  select_cases(choice, cases.first(half));
  begin(upper);
  select_cases(choice, cases.subspan(half));
}

// The only weights are those that make the first path rare.
std::pair<Selector::Edge, Selector::Edge> Selector::edges_of(llvm::BranchInst& branch) const {
  return {{branch.getParent(), branch.getSuccessor(0), branch.hasMetadata(llvm::LLVMContext::MD_prof)},
          {branch.getParent(), branch.getSuccessor(1)}};
}

// Follows an edge through any blocks that would only jump onwards.
Selector::Edge Selector::shortened(Edge edge) const {
  for (;;) {
    auto* jump = llvm::dyn_cast<llvm::BranchInst>(edge.to->getTerminator());
    Edge next{};
    if (jump == &edge.to->front() && jump->isUnconditional()) {
      next = {edge.to, jump->getSuccessor(0)};
    } else if (auto [phi, is_negated] = passed_truth(*edge.to); phi != nullptr) {
      if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(phi->getIncomingValueForBlock(edge.from)))
        next = known->isOne() != is_negated ? edges_of(*jump).first : edges_of(*jump).second;
    }
    if (next.to != nullptr && program_.blocks[indices_.at(next.to)].is_dead_end) return {next.from, next.to, true};
    // A back-edge stays at the end of its loop.
    if (next.to == nullptr || indices_.at(next.to) <= indices_.at(edge.to)) break;
    edge = {next.from, next.to, edge.is_rare || next.is_rare};
  }
  edge.is_rare |= program_.blocks[indices_.at(edge.to)].is_dead_end;
  return edge;
}

void Selector::go(Edge edge) {
  edge = shortened(edge);
  auto [phi, is_negated] = passed_truth(*edge.to);
  if (phi == nullptr || edge.is_rare) return take({.opcode = Opcode::Jump}, edge);
  auto [if_true, if_false] = edges_of(*llvm::cast<llvm::BranchInst>(edge.to->getTerminator()));
  if (is_negated) std::swap(if_true, if_false);
  branch(phi->getIncomingValueForBlock(edge.from), if_true, if_false);
}

void Selector::branch(llvm::Value* condition, Edge if_true, Edge if_false) {
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) return go(known->isOne() ? if_true : if_false);
  llvm::Value *first = nullptr, *second = nullptr;
  if (match(condition, m_Not(m_Value(first)))) return branch(first, if_false, if_true);
  if_true = shortened(if_true);
  if_false = shortened(if_false);
  if (match(condition, m_LogicalOr(m_Value(first), m_Value(second)))) {
    jump_if(first, true, if_true);
    return branch(second, if_true, if_false);
  }
  if (match(condition, m_LogicalAnd(m_Value(first), m_Value(second)))) {
    jump_if(first, false, if_false);
    return branch(second, if_true, if_false);
  }
  // The last jump may well be to what comes next, and then it is left out.
  bool leaves_if_true = if_true.is_rare || (!if_false.is_rare && indices_[if_true.to] > indices_[if_false.to]);
  jump_if(condition, leaves_if_true, leaves_if_true ? if_true : if_false);
  go(leaves_if_true ? if_false : if_true);
}

void Selector::jump_if(llvm::Value* condition, bool sense, Edge edge) {
  llvm::Value *first = nullptr, *second = nullptr;
  if (match(condition, m_Not(m_Value(first)))) return jump_if(first, !sense, edge);
  bool either_will_do = sense ? match(condition, m_LogicalOr(m_Value(first), m_Value(second)))
                              : match(condition, m_LogicalAnd(m_Value(first), m_Value(second)));
  if (!either_will_do) return take(test(Opcode::JumpIf, condition, sense), edge);
  jump_if(first, sense, edge);
  jump_if(second, sense, edge);
}

void Selector::take(Instruction jump, Edge edge) {
  uint32_t index = indices_[edge.to];
  llvm::SmallVector<Id> ids;
  if (program_.blocks[index].edge_count == 0) {
    for (llvm::PHINode& phi : edge.to->phis()) ids.push_back(ids_[&phi] = add_variable(bank_of(&phi)));
    program_.blocks[index].parameters = add_list(ids);
    ids.clear();
  }
  for (llvm::PHINode& phi : edge.to->phis()) ids.push_back(id_of(phi.getIncomingValueForBlock(edge.from)));
  jump.list = add_list(ids);
  take(jump, index, edge.is_rare);
}

void Selector::take(Instruction jump, uint32_t index, bool is_rare) {
  Block& block = program_.blocks[index];
  if (block.edge_count++ == 0) block.first_edge = position();
  if (block.position != kNever)
    block.loop_end = position();
  else
    block.is_rare &= is_rare || is_rare_ || block.is_dead_end;
  jump.number = static_cast<int32_t>(index);
  emit(jump);
}

}  // namespace weft::jit::quick
