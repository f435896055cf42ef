#include "jit/quick/lifetimes.h"

#include <algorithm>
#include <ranges>

namespace weft::jit::quick {
namespace {

bool is_jump(const Instruction& instruction) {
  return instruction.opcode == Opcode::Jump || instruction.opcode == Opcode::JumpIf;
}

}  // namespace

Lifetimes::Lifetimes(Program& program)
    : program_(program), lives_(program.variables.size()), outer_(program.blocks.size()) {
  remove_dead_code();
  nest_loops();
  find_uses();
}

// The visitor is also told whether the input is wanted in a register.
template <class Visit>
void Lifetimes::for_each_input(const Instruction& instruction, Visit visit) const {
  auto visit_variable = [&](Id id, bool wants_register) {
    if (id != kNoId && !program_.variables[id].is_constant) visit(id, wants_register);
  };
  for (Id id : instruction.inputs) visit_variable(id, true);
  std::span<const Id> list = program_[instruction.list];
  for (size_t i = 0; i < list.size(); i++) {
    if (!is_jump(instruction))
      visit_variable(list[i], i < program_.calls[instruction.number].argument_count);
    else if (is_needed(program_[program_.blocks[instruction.number].parameters][i]))
      visit_variable(list[i], true);
  }
}

// In one pass from the end, which cannot tell whether a loop needs its parameters.
void Lifetimes::remove_dead_code() {
  for (const Block& block : program_.blocks) {
    for (Id parameter : program_[block.is_loop() ? block.parameters : Range{}]) lives_[parameter].is_needed = true;
  }
  uint32_t first_outer = 0;
  for (auto position = static_cast<uint32_t>(program_.instructions.size()); position-- > 0;) {
    Instruction& instruction = program_.instructions[position];
    if (instruction.may_fault) lives_[instruction.result].is_needed = true;
    if (instruction.result != kNoId && !is_needed(instruction.result) && instruction.opcode != Opcode::Call) {
      instruction = {};
      continue;
    }
    bool is_in_dead_end = position >= program_.dead_ends_begin;
    for_each_input(instruction, [&](Id id, bool) {
      lives_[id].is_needed = true;
      if (is_in_dead_end && program_.variables[id].defined_at < program_.dead_ends_begin) outer_ids_.push_back(id);
    });
    if (is_in_dead_end && instruction.opcode == Opcode::Begin) {
      auto count = static_cast<uint32_t>(outer_ids_.size()) - first_outer;
      outer_[instruction.number] = {first_outer, count};
      first_outer += count;
    }
  }
}

// A loop that begins inside another must not outlast it.
void Lifetimes::nest_loops() {
  std::vector<Block*> open;
  for (Block& block : program_.blocks) {
    if (!block.is_loop()) continue;
    while (!open.empty() && open.back()->loop_end < block.position) open.pop_back();
    for (Block* outer : open) outer->loop_end = std::max(outer->loop_end, block.loop_end);
    open.push_back(&block);
  }
}

void Lifetimes::find_uses() {
  bool is_rare = false;
  for (uint32_t position = 0; position < program_.instructions.size(); position++) {
    const Instruction& instruction = program_.instructions[position];
    if (instruction.opcode == Opcode::Begin) {
      const Block& block = program_.blocks[instruction.number];
      is_rare = block.is_rare;
      while (!open_loops_.empty() && open_loops_.back()->loop_end < position) open_loops_.pop_back();
      if (block.is_loop()) open_loops_.push_back(&block);
      for (Id parameter : program_[block.parameters]) lives_[parameter].end = position;
    }
    if (instruction.result != kNoId) lives_[instruction.result].end = position;
    for_each_input(instruction, [&](Id id, bool wants_register) {
      bool is_outer =
          position >= program_.dead_ends_begin && program_.variables[id].defined_at < program_.dead_ends_begin;
      if (!is_outer) note_use(id, position, wants_register && !is_rare);
    });
    if (!is_jump(instruction)) continue;
    for (Id id : inputs_of(instruction.number)) note_use(id, position, false);
    std::span<const Id> parameters = program_[program_.blocks[instruction.number].parameters];
    for (size_t i = 0; i < parameters.size(); i++) lives_[program_[instruction.list][i]].feeds = parameters[i];
  }
}

void Lifetimes::note_use(Id id, uint32_t position, bool wants_register) {
  Life& life = lives_[id];
  life.end = std::max(life.end, position);
  for (const Block* loop : open_loops_ | std::views::reverse) {
    if (loop->position <= program_.variables[id].defined_at) break;
    life.end = std::max(life.end, loop->loop_end);
    if (wants_register && loop == open_loops_.back()) life.wanted_until = std::max(life.wanted_until, loop->loop_end);
  }
  if (!wants_register) return;
  auto index = static_cast<uint32_t>(uses_.size());
  uses_.push_back({position, 0});
  (life.last_use != 0 ? uses_[life.last_use].next : life.next_use) = index;
  life.last_use = index;
}

uint32_t Lifetimes::next_use(Id id, uint32_t now) {
  Life& life = lives_[id];
  while (uses_[life.next_use].position < now) life.next_use = uses_[life.next_use].next;
  return std::min(uses_[life.next_use].position, life.wanted_until >= now ? life.wanted_until : kNever);
}

}  // namespace weft::jit::quick
