// The operand stack: where each operand is, and the moves that bring it to where it is needed.
#include <algorithm>

#include "vm/wasm/translator.h"

namespace weft::wasm {

uint32_t Translator::emit(Opcode opcode, uint32_t a, uint32_t b, uint32_t c, int64_t x) {
  last_result_.reset();
  return builder_.emit({opcode, false, static_cast<uint16_t>(a), static_cast<uint16_t>(b), static_cast<uint16_t>(c),
                        static_cast<int32_t>(x)},
                       line_);
}

void Translator::emit_result(ValueType type, Opcode opcode, uint32_t b, uint32_t c, int64_t x) {
  emit(opcode, next_home(), b, c, x);
  last_result_ = next_home();
  push(type);
}

uint16_t Translator::next_home() const {
  return static_cast<uint16_t>(stack_.empty() ? info_->locals.size()
                                              : stack_.back().home + registers_for(stack_.back().type));
}

void Translator::reserve_registers(uint32_t end) {
  builder_.description.frame_size = std::max(builder_.description.frame_size, static_cast<uint16_t>(end));
}

void Translator::push(ValueType type, Operand::Place place, uint64_t source) {
  stack_.push_back({type, place, next_home(), source});
  info_->has_vectors |= type == ValueType::V128;
  reserve_registers(next_home());
}

void Translator::push(Types types) {
  for (ValueType type : types) push(type);
}

void Translator::push_register(ValueType type, uint16_t reg) {
  push(type, Operand::kRegister, reg);
  if (stack_.size() > kMaxLazyDepth) settle(stack_.back());
}

Translator::Operand Translator::pop() {
  Operand operand = stack_.back();
  stack_.pop_back();
  return operand;
}

uint16_t Translator::register_of(Operand operand) {
  if (operand.place == Operand::kConstant) settle(operand);
  return operand.place == Operand::kHome ? operand.home : static_cast<uint16_t>(operand.source);
}

void Translator::copy(const Operand& operand, uint32_t to) {
  if (operand.place == Operand::kConstant) {
    auto bits = static_cast<int64_t>(operand.source);
    bool is_short = std::in_range<int32_t>(bits);
    emit(is_short ? Opcode::WasmConstant : Opcode::WasmWideConstant, to, static_cast<uint32_t>(operand.type), 0,
         is_short ? bits : constant(Value::integer(bits)));
    return;
  }
  uint32_t from = register_of(operand), count = from == to ? 0 : registers_for(operand.type);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t half = to < from ? i : count - 1 - i;  // The two may overlap.
    emit(Opcode::Move, to + half, from + half);
  }
}

// If the last instruction has just computed the operand, it is made to write to `to` instead, which saves the copy.
void Translator::move(const Operand& operand, uint32_t to) {
  if (operand.place != Operand::kHome || last_result_ != operand.home) return copy(operand, to);
  builder_.at(builder_.next_index() - 1).a = static_cast<uint16_t>(to);
  last_result_.reset();
}

void Translator::settle(Operand& operand) {
  copy(operand, operand.home);
  operand.place = Operand::kHome;
}

void Translator::settle_top(size_t count) {
  for (Operand& operand : std::span(stack_).last(count)) settle(operand);
}

void Translator::settle_registers(std::optional<uint16_t> only) {
  for (Operand& operand : std::span(stack_).first(std::min(stack_.size(), kMaxLazyDepth)))
    if (operand.place == Operand::kRegister && only.value_or(operand.source) == operand.source) settle(operand);
}

}  // namespace weft::wasm
