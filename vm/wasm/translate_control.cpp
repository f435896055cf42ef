// Blocks, branches, calls and exceptions.
#include <algorithm>

#include "vm/support/one_of.h"
#include "vm/wasm/translator.h"

namespace weft::wasm {

void Translator::translate_control() {
  using enum Action;
  uint32_t index = decoded_.index;
  Translator::Block& innermost = blocks_.back();
  switch (decoded_.row->action) {
    case Unreachable: emit(Opcode::WasmTrap); break;
    case Else:
      end_part(innermost);
      innermost.action = Else;
      bind(innermost.to_next_part);
      return push(innermost.parameters);
    case Catch:
    case CatchAll:
      end_part(innermost);
      if (innermost.action == Try) open_handler(innermost);
      innermost.action = Catch;
      return begin_catch(innermost, decoded_.row->action == Catch ? std::optional(index) : std::nullopt);
    case Delegate: return delegate();
    case End: return blocks_.size() > 1 ? close_block() : end_function();
    case Throw: return raise(RareStep::Throw, module_.tags[index]->parameters.size(), {index});
    case ThrowRef: return raise(RareStep::ThrowRef, 1);
    case Rethrow: return rethrow(block_at(index));
    case Branch: branch(block_at(index)); break;
    case BranchIf: return branch_if();
    case BranchTable: branch_by_table(); break;
    case Return: return_results(); break;
    case Call:
    case CallIndirect: return call();
    case TailCall:
    case TailCallIndirect: call(); break;
    default: return open_block();
  }
  is_reachable_ = false;
}

void Translator::skip_instruction() {
  Action action = decoded_.row->action;
  if (opens_block(action)) {
    skipped_depth_++;
  } else if (skipped_depth_ > 0) {
    if (closes_block(action)) skipped_depth_--;
  } else if (ends_part(action)) {
    translate_control();
    if (is_reachable_ && !blocks_.empty()) builder_.begin_statement(line_);
  }
}

void Translator::bind(std::vector<uint32_t>& jumps) {
  last_result_.reset();
  is_reachable_ |= !jumps.empty();
  for (uint32_t jump : std::exchange(jumps, {})) builder_.set_target(jump, builder_.next_index());
}

Translator::Condition Translator::take_condition() {
  if (deferred_condition_) return *std::exchange(deferred_condition_, std::nullopt);
  return {Opcode::WasmIfNotZero, register_of(pop())};
}

uint32_t Translator::jump_if(Condition condition, bool sense) {
  return emit(with_sense(condition.opcode, sense), condition.left, condition.right);
}

// No operand below a block may stand for a local, since only some of the paths through it might assign to that.
void Translator::open_block() {
  Action action = decoded_.row->action;
  std::optional<Condition> condition = action == Action::If ? std::optional(take_condition()) : std::nullopt;
  Types parameters = module_.parameters_of(decoded_.block);
  settle_registers();
  settle_top(parameters.size());
  last_result_.reset();
  auto home = static_cast<uint16_t>(next_home() - registers_for(parameters));
  Block& block = blocks_.emplace_back(Block{action, parameters, module_.results_of(decoded_.block),
                                            stack_.size() - parameters.size(), home, builder_.next_index()});
  if (condition) block.to_next_part.push_back(jump_if(*condition, false));
  if (action == Action::TryTable) block.catches = decoded_.catches;
  reserve_registers(home + std::max(1U, registers_for(block.results)));
  if (action != Action::Loop || stack_.empty()) return;
  std::vector<ValueType>& types = info_->operands_at_loops[block.begin];
  types.clear();
  for (const Operand& operand : stack_) append_registers(types, operand.type);
}

void Translator::end_part(Block& block) {
  if (is_reachable_) branch(block);
  is_reachable_ = false;
  stack_.resize(block.height);
}

void Translator::close_block() {
  Block& block = blocks_.back();
  bool is_guarded = block.action == Action::TryTable || (block.action == Action::Try && !block.delegations.empty());
  if (is_guarded || (block.action == Action::Catch && !block.to_next_part.empty())) {
    end_part(block);
    if (is_guarded) open_handler(block);
    dispatch_catches(block);
  } else if (is_reachable_) {
    copy_top(block.results.size(), block.home);
  }
  stack_.resize(block.height);
  bind(block.exits);
  bind(block.to_next_part);
  push(block.results);
  blocks_.pop_back();
}

void Translator::end_function() {
  Block& block = blocks_.back();
  if (is_reachable_) return_results();
  is_reachable_ = false;
  stack_.clear();
  bind(block.exits);
  push(block.results);
  if (is_reachable_) return_results();
  is_reachable_ = false;
  bind(block.delegations);
  if (is_reachable_) rethrow(block);
  blocks_.pop_back();
}

void Translator::copy_top(size_t count, uint32_t to) {
  for (const Operand& operand : std::span(stack_).last(count)) {
    copy(operand, to);
    to += registers_for(operand.type);
  }
  reserve_registers(to);
}

bool Translator::is_plain_jump(Block& target) const {
  std::span given = std::span(stack_).last(target.label_types().size());
  return target.action != Action::Loop && (given.empty() || given[0].home == target.home) &&
         std::ranges::all_of(given, [](const Operand& operand) { return operand.place == Operand::kHome; });
}

void Translator::branch(Block& target) {
  copy_top(target.label_types().size(), target.home);
  if (target.action != Action::Loop) return target.exits.push_back(emit(Opcode::Jump));
  emit(Opcode::Loop, 0, 0, 0, int64_t{target.begin} - builder_.next_index());
}

void Translator::branch_if() {
  Condition condition = take_condition();
  Block& target = block_at(decoded_.index);
  if (is_plain_jump(target)) return target.exits.push_back(jump_if(condition, true));
  std::vector past{jump_if(condition, false)};
  branch(target);
  bind(past);
}

// Where going to a label needs more than a jump, as when values must be copied, its cases lead to a stub after them.
void Translator::branch_by_table() {
  emit(Opcode::WasmSwitch, register_of(pop()), 0, 0, std::ssize(decoded_.labels) - 1);
  std::map<uint32_t, std::vector<uint32_t>> jumps_by_label;
  for (const uint32_t& label : decoded_.labels)
    jumps_by_label[label].push_back(emit(&label == &decoded_.labels.back() ? Opcode::Jump : Opcode::WasmCase));
  for (auto& [label, jumps] : jumps_by_label) {
    Block& target = block_at(label);
    if (is_plain_jump(target)) {
      target.exits.insert(target.exits.end(), jumps.begin(), jumps.end());
    } else {
      bind(jumps);
      branch(target);
    }
  }
}

void Translator::return_results() {
  Types results = function_.signature->results;
  uint32_t count = registers_for(results);
  if (count <= 1) return void(count == 0 ? emit(Opcode::ReturnNone) : emit(Opcode::Return, register_of(stack_.back())));
  settle_top(results.size());
  emit(Opcode::ReturnMany, next_home() - count, count);
}

// The arguments move up to make room for the frame's header. That may overwrite the index of an indirect call, so the
// callee is looked up first.
void Translator::call() {
  Action action = decoded_.row->action;
  bool is_direct = is_one_of(action, Action::Call, Action::TailCall);
  const Signature& signature =
      is_direct ? *module_.functions[decoded_.index].signature : *module_.types[decoded_.index];
  uint32_t found = 0;
  if (!is_direct) {
    uint16_t index = register_of(pop());
    const IndirectCall& site =
        info_->indirect_calls.emplace_back(IndirectCall{instance_.tables[decoded_.second_index], &signature});
    emit(Opcode::WasmFindCallee, found = next_home() + kHeaderSlots, index, 0, constant(Value::pointer(&site)));
  }
  reserve_registers(next_home() + kHeaderSlots + 1);
  for (size_t left = signature.parameters.size(); left > 0; left--) {
    Operand argument = pop();
    move(argument, argument.home + kHeaderSlots);
  }
  uint16_t base = next_home();
  is_direct ? emit(Opcode::LoadConstant, base, 0, 0, constant(instance_.functions[decoded_.index]))
            : emit(Opcode::Move, base, found);
  uint32_t argument_count = registers_for(signature.parameters);
  if (is_one_of(action, Action::TailCall, Action::TailCallIndirect))
    return void(emit(Opcode::TailCall, base, argument_count));
  emit(Opcode::WasmCall, base, argument_count, registers_for(signature.results), constant(Value::pointer(&signature)));
  push(signature.results);
}

// Makes the block's code so far a protected range. Its handler throws a trap on, and otherwise goes to the first catch.
void Translator::open_handler(Block& block) {
  builder_.description.handlers.push_back(
      {block.begin, builder_.next_index(), builder_.next_index(), block.home, Handler::kCatches});
  is_reachable_ = true;
  bind(block.delegations);
  push(ValueType::ExnRef);
  push_register(ValueType::ExnRef, block.home);
  take_step(RareStep::PassTrap, 1, {});
  block.to_next_part.push_back(emit(Opcode::Jump));
  is_reachable_ = false;
}

// The exception stays in the block's home, below the payload.
void Translator::begin_catch(Block& block, std::optional<uint32_t> tag) {
  stack_.resize(block.height);
  bind(block.to_next_part);
  push(ValueType::ExnRef);
  if (!tag) return;
  push_register(ValueType::ExnRef, block.home);
  take_step(RareStep::HasTag, 1, {*tag}, only(ValueType::I32));
  block.to_next_part.push_back(jump_if(take_condition(), false));
  push_register(ValueType::ExnRef, block.home);
  take_step(RareStep::Payload, 1, {*tag}, module_.tags[*tag]->parameters);
}

// Emits the block's catch clauses, if it is a try_table, and then rethrows an exception that nothing has caught.
void Translator::dispatch_catches(Block& block) {
  for (const CatchClause& clause : block.catches) {
    if (block.to_next_part.empty()) return;
    begin_catch(block, clause.tag);
    if (clause.gives_reference) {
      push_register(ValueType::ExnRef, block.home);
      take_step(RareStep::MakeRef, 1, {}, only(ValueType::ExnRef));
    }
    branch(block_at(clause.label + 1));
    is_reachable_ = false;
  }
  if (block.to_next_part.empty()) return;
  begin_catch(block, std::nullopt);
  rethrow(block);
}

// Hands the exception to the handler of the nearest try at or outside the label, or else to the function's caller.
void Translator::delegate() {
  Block& block = blocks_.back();
  end_part(block);
  open_handler(block);
  begin_catch(block, std::nullopt);
  Block* target = &block_at(decoded_.index + 1);
  while (target != blocks_.data() && !is_one_of(target->action, Action::Try, Action::TryTable)) target--;
  copy_top(1, target->home);
  target->delegations.push_back(emit(Opcode::Jump));
  is_reachable_ = false;
  block.action = Action::Block;
  close_block();
}

void Translator::raise(RareStep step, size_t operand_count, std::initializer_list<uint32_t> immediates) {
  take_step(step, operand_count, immediates);
  emit(Opcode::WasmTrap);  // It never runs, but tells the VM that nothing follows.
  is_reachable_ = false;
}

void Translator::rethrow(const Block& block) {
  push_register(ValueType::ExnRef, block.home);
  raise(RareStep::Rethrow, 1);
}

}  // namespace weft::wasm
