// The order in which bytecode is visited: entries, merges and loops.
//
// Peeling builds a loop's body once with its back-edges leading to the real loop. What that first turn has checked and
// loaded then dominates the others, which hoists it with no risk of a guard that the program would not have run. The
// same step handles entry into the middle of a loop, whether by `goto` or by on-stack replacement.
#include <algorithm>

#include "jit/graph/builder.h"
#include "jit/graph/front_end.h"
#include "jit/graph/history.h"
#include "vm/bytecode/liveness.h"

namespace weft::jit {
namespace {

constexpr size_t kMaxPeeledSize = 160;
constexpr size_t kNodesBeyondWhichNothingIsPeeled = 2500;

// In instructions, with the callees that may come to be inlined.
size_t estimate_size(Code& code, uint32_t first, uint32_t last, size_t limit) {
  size_t size = last - first + 1;
  for (uint32_t index = first; index <= last && size <= limit; index++) {
    Instruction instruction = code.at(index);
    if (instruction.opcode == Opcode::Count) size--;
    if (info(instruction.opcode).feedback != FeedbackKind::Call) continue;
    for (const Executable* target : code.feedback<CallCache>(instruction).targets) {
      if (target == nullptr || !target->is_script() || size > limit) continue;
      auto& callee = *static_cast<Code*>(const_cast<Executable*>(target));
      if (callee.is_lazy) continue;
      size += estimate_size(callee, 0, callee.instruction_count - 1, limit - size);
    }
  }
  return size;
}

}  // namespace

std::optional<uint32_t> end_of_compiled_loops(const Code& code, uint32_t head) {
  for (const auto& [first, loop] : find_loops(code))
    if (first <= head && head <= loop.last && loop.last - first < front_end_of(code).max_instructions(code))
      return loop.last;
  return std::nullopt;
}

void Builder::build_root() {
  varargs_at_home_ = code_.description.is_variadic;
  if (assembler.request.loop_head == kResumption) {
    front_end_.build_resumption(*this);
  } else if (assembler.request.loop_head) {
    enter_loop(*assembler.request.loop_head);
  } else {
    for (uint32_t reg = 0; reg < code_.description.parameter_count; reg++) set(reg, assembler.load_register(reg));
    arrive_at(1);
    front_end_.give_types_on_entry(*this);
    save_arguments();
    if (assembler.request.fuel != nullptr || assembler.runtime.estimates_work)
      assembler.emit({.op = Op::Poll,
                      .inputs = {slots_in_use()},
                      .payload = PollKind{.is_at_entry = true},
                      .state = checkpoint()});
  }
  build_range(1, code_.instruction_count - 1, nullptr);
}

void Builder::enter_loop(uint32_t head) {
  index_ = head;
  instruction_ = code_.at(head);
  std::vector<uint32_t> live;
  for (uint32_t reg = 0; reg < registers_.size(); reg++) {
    if (code_.liveness().is_live(head, reg)) live.push_back(reg);
  }
  for (uint32_t reg : live) set(reg, assembler.load_register(reg));
  front_end_.give_types_on_entry(*this);
  if (front_end_.has_static_types()) live.clear();
  // A register that holds a number now probably has the same type at each entry. Guessing so keeps it unboxed around
  // the loop.
  for (uint32_t reg : live) {
    Value now(assembler.request.tags[reg], 0);
    if (now.is_box()) set(reg, assembler.cast(get(reg), type::kBox));
    if (!now.is_number() || History::of(code_)->failed_entry_guess) continue;
    set(reg, assembler.emit({.op = Op::CheckType,
                             .inputs = {get(reg)},
                             .payload = Wanted{tag_bit(now.tag())},
                             .state = checkpoint(),
                             .reason = {ExitReason::kGuess}}));
  }
  add_edge(head, assembler.suspend());
  last_index_ = end_of_compiled_loops(code_, head);
}

void Builder::set_parameters(const std::vector<Node*>& arguments) {
  for (uint32_t reg = 0; reg < code_.description.parameter_count; reg++)
    set(reg, reg < arguments.size() ? arguments[reg] : assembler.constant({code_.description.padding, 0}));
}

void Builder::build_inlined(const std::vector<Node*>& arguments) {
  size_t parameters = code_.description.parameter_count;
  set_parameters(arguments);
  save_arguments();
  if (code_.description.is_variadic) {
    if (arguments.size() > parameters)
      varargs_.assign(arguments.begin() + static_cast<ptrdiff_t>(parameters), arguments.end());
    base_ += static_cast<int64_t>(parameters + varargs_.size() + kHeaderSlots);
  }
  build_range(1, code_.instruction_count - 1, nullptr);
}

void Builder::add_edge(uint32_t target, Block* block) {
  if (block != nullptr) edges_[target].push_back({block, registers_, assembler.checkpoint});
}

void Builder::jump() { add_edge(index_ + instruction_.x, assembler.suspend()); }

void Builder::jump_if(Node* condition) {
  if (placement_.base_case && placement_.base_case->test == index_) {
    // The caller has made the same test, so a pass will remove this guard.
    bool is_taken = placement_.base_case->is_at_target;
    guard(is_taken ? condition : assembler.negate(condition));
    condition = assembler.boolean(is_taken);
  }
  add_edge(index_ + instruction_.x, assembler.fork(condition));
}

void Builder::jump_by(Node* integer, std::span<const uint32_t> targets) {
  Cases cases;
  for (size_t i = 0; i < targets.size(); i++)
    if (targets[i] != targets.back()) cases.push_back(static_cast<int64_t>(i));
  std::vector<Block*> ways = assembler.fork(integer, cases);
  std::map<uint32_t, std::vector<Block*>> by_target{{targets.back(), {ways.back()}}};
  for (size_t i = 0; i < cases.size(); i++) by_target[targets[cases[i]]].push_back(ways[i]);
  for (const auto& [target, blocks] : by_target) {
    blocks.size() == 1 ? assembler.resume(blocks[0]) : assembler.join(blocks);
    add_edge(target, assembler.suspend());
  }
}

void Builder::on_both_paths(Node* condition, const std::function<void()>& if_true,
                            const std::function<void()>& if_false) {
  std::vector<Node*> registers = registers_;
  FrameState* before = checkpoint();
  Block* taken = assembler.fork(condition);
  for (auto [block, path] : {std::pair(taken, &if_true), std::pair(assembler.suspend(), &if_false)}) {
    if (block == nullptr) continue;
    registers_ = registers;
    assembler.checkpoint = before;
    assembler.join({block});
    (*path)();
    add_edge(index_ + 1, assembler.suspend());
  }
}

void Builder::arrive_at(uint32_t index) {
  index_ = index;
  instruction_ = code_.at(index);
  if (!edges_.contains(index)) return;
  add_edge(index, assembler.suspend());
  std::vector<Edge> edges = std::move(edges_.extract(index).mapped());
  std::vector<Block*> blocks;
  assembler.checkpoint = edges[0].checkpoint;
  for (const Edge& edge : edges) {
    blocks.push_back(edge.block);
    if (edge.checkpoint != assembler.checkpoint) assembler.checkpoint = nullptr;
  }
  assembler.join(blocks);
  registers_.assign(code_.description.frame_size, nullptr);
  for (uint32_t reg = 0; reg < registers_.size(); reg++) {
    if (!code_.liveness().is_live(index, reg)) continue;
    std::vector<Node*> values;
    for (const Edge& edge : edges)
      values.push_back(edge.registers[reg] != nullptr ? edge.registers[reg] : assembler.nil());
    registers_[reg] = assembler.phi(std::move(values));
  }
}

void Builder::build_range(uint32_t first, uint32_t last, const Loop* current_loop) {
  for (uint32_t index = first; index <= last; index++) {
    auto loop = loops_.find(index);
    bool has_left = last_index_ && index > *last_index_;
    if (loop != loops_.end() && &loop->second != current_loop && !has_left) {
      build_loop(loop->second);
      index = loop->second.last;
      continue;
    }
    arrive_at(index);
    if (assembler.is_reachable()) build_instruction();
  }
  add_edge(last + 1, assembler.suspend());
}

bool Builder::should_peel(const Loop& loop) const {
  auto entry = edges_.upper_bound(loop.head);
  if (entry != edges_.end() && entry->first <= loop.last) return true;
  return loop.is_innermost && !front_end_.has_static_types() &&
         assembler.graph().node_count() < kNodesBeyondWhichNothingIsPeeled &&
         estimate_size(code_, loop.head, loop.last, kMaxPeeledSize) <= kMaxPeeledSize;
}

void Builder::build_loop(const Loop& loop) {
  if (should_peel(loop)) {
    size_t counted = assembler.graph().node_count() - assembler.peeled_nodes;
    build_range(loop.head, loop.last, &loop);
    assembler.peeled_nodes = assembler.graph().node_count() - counted;
  }
  arrive_at(loop.head);
  if (!assembler.is_reachable()) return;

  assembler.join({assembler.suspend()});
  Block* header = assembler.graph().blocks.back();
  std::vector<uint32_t> carried;
  for (uint32_t reg = 0; reg < loop.assigned.size(); reg++) {
    if (!loop.assigned[reg] || !code_.liveness().is_live(loop.head, reg)) continue;
    carried.push_back(reg);
    set(reg, assembler.loop_phi(get(reg)));
  }
  did_effect();
  note_origin();
  assembler.emit({.op = Op::Poll, .inputs = {slots_in_use()}, .payload = PollKind{}, .state = checkpoint()});

  build_range(loop.head, loop.last, &loop);
  for (const Edge& edge : edges_[loop.head]) {
    // A fresh block keeps the back-edge after all of the body.
    assembler.join({edge.block});
    Assembler::add_back_edge(assembler.graph(), assembler.suspend(), header);
    for (size_t i = 0; i < carried.size(); i++) {
      header->phis[i]->inputs.push_back(edge.registers[carried[i]] != nullptr ? edge.registers[carried[i]]
                                                                              : assembler.nil());
    }
  }
  edges_.erase(loop.head);
}

}  // namespace weft::jit
