#include "jit/quick/x86_64/encoder.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace weft::jit::quick {
namespace {

constexpr uint8_t kRex = 0x40, kRexWide = 8, kRexReg = 4, kRexIndex = 2, kRexBase = 1;
constexpr uint8_t kHalfWidthPrefix = 0x66;
constexpr uint8_t kShortJumpBytes = 2, kDistanceBytes = 4;

constexpr uint8_t three_fields(unsigned high, unsigned middle, unsigned low) {
  return high << 6 | (middle & 7) << 3 | (low & 7);
}
constexpr uint8_t if_high(uint8_t reg, uint8_t bit) { return (reg & 8) != 0 ? bit : 0; }

}  // namespace

void Encoder::emit_bytes(uint64_t bits, size_t count) {
  for (; count > 0; count--, bits >>= 8) put(static_cast<uint8_t>(bits));
}

void Encoder::emit(Form form, uint8_t bytes, uint8_t reg, Operand operand) {
  if (bytes == 2) put(kHalfWidthPrefix);
  if (form.prefix != 0) put(form.prefix);
  uint8_t rex = (bytes == 8 ? kRexWide : 0) | if_high(reg, kRexReg) | if_high(operand.index, kRexIndex) |
                if_high(operand.base, kRexBase);
  // Without a REX prefix, byte registers 4 to 7 mean ah, ch, dh and bh.
  if (rex != 0 || (bytes == 1 && (reg >= rsp || (operand.kind == Operand::kRegister && operand.base >= rsp))))
    put(kRex | rex);
  for (int shift = 16; shift > 0; shift -= 8)
    if (form.opcode >> shift != 0) put(static_cast<uint8_t>(form.opcode >> shift));
  put(static_cast<uint8_t>(form.opcode));

  if (operand.kind == Operand::kRegister) return put(three_fields(3, reg, operand.base));
  if (operand.kind == Operand::kData) {
    put(three_fields(0, reg, rbp));
    return add({.kind = Mark::kData, .size = kDistanceBytes, .index = static_cast<uint32_t>(operand.offset)});
  }
  bool has_offset = operand.offset != 0 || (operand.base & 7) == rbp;
  unsigned mode = !has_offset ? 0 : std::in_range<int8_t>(operand.offset) ? 1 : 2;
  bool has_third_byte = operand.index != kNoRegister || (operand.base & 7) == rsp;
  put(three_fields(mode, reg, has_third_byte ? rsp : operand.base));
  if (has_third_byte)
    put(three_fields(std::countr_zero(operand.scale), operand.index != kNoRegister ? operand.index : rsp,
                     operand.base));
  emit_bytes(operand.offset, mode == 2 ? 4 : mode);
}

void Encoder::emit_short(uint8_t opcode, uint8_t bytes, Register reg) {
  if (uint8_t rex = (bytes == 8 ? kRexWide : 0) | if_high(reg, kRexBase)) put(kRex | rex);
  put(opcode | (reg & 7));
}

void Encoder::refer(uint8_t opcode, const void* target) {
  put(opcode);
  add({.kind = Mark::kReference, .size = kDistanceBytes, .index = static_cast<uint32_t>(targets_.size())});
  targets_.push_back(target);
}

Operand Encoder::data_at(int32_t index) {
  Operand operand(rax, index);
  operand.kind = Operand::kData;
  return operand;
}

Operand Encoder::constant(uint64_t bits) {
  auto [entry, is_new] = constants_.try_emplace(bits, data_.size());
  if (is_new) data_.push_back(bits);
  return data_at(entry->second);
}

void Encoder::add(Mark mark) {
  mark.after = size();
  sections_[section].marks.push_back(mark);
}

Encoder::Label Encoder::new_label() {
  labels_.push_back(0);
  return static_cast<Label>(labels_.size() - 1);
}

void Encoder::bind(Label label) {
  std::vector<Mark>& marks = sections_[section].marks;
  while (!marks.empty() && marks.back().kind == Mark::kJump && marks.back().index == label &&
         marks.back().after == size())
    marks.pop_back();
  add({.kind = Mark::kLabel, .index = label});
}

Encoder::Label Encoder::here() {
  Label label = new_label();
  bind(label);
  return label;
}

void Encoder::jump(Label label, Flags flags) {
  add({.kind = Mark::kJump,
       .size = static_cast<uint8_t>(kDistanceBytes + (flags == Flags::Always ? 1 : 2)),
       .flags = flags,
       .index = label});
}

Encoder::Gap Encoder::leave_gap() {
  add({.kind = Mark::kGap});
  return {section, static_cast<uint32_t>(sections_[section].marks.size() - 1)};
}

// Gives the size of the code.
uint32_t Encoder::lay_out() {
  uint32_t shift = 0;
  for (Section each : {kUsual, kRare}) {
    for (Mark& mark : sections_[each].marks) {
      mark.address = shift + mark.after;
      if (mark.kind == Mark::kLabel) labels_[mark.index] = mark.address;
      shift += mark.size;
    }
    shift += sections_[each].bytes.size();
  }
  return shift;
}

void Encoder::write(const Mark& mark, uint32_t data_address, MachineCode& code) const {
  constexpr uint8_t kShortJump = 0xeb, kShortJumpIf = 0x70, kJump = 0xe9, kEscape = 0x0f, kJumpIf = 0x80;
  auto* place = reinterpret_cast<uint8_t*>(code.bytes.data() + mark.address);
  auto end_with_distance = [&](uint32_t target, size_t bytes) {
    uint32_t distance = target - (mark.address + mark.size);
    std::memcpy(place + mark.size - bytes, &distance, bytes);
  };
  auto flags = static_cast<uint8_t>(mark.flags);
  switch (mark.kind) {
    case Mark::kLabel: return;
    case Mark::kGap: return void(std::copy_n(sections_[kGaps].bytes.data() + mark.index, mark.size, place));
    case Mark::kData: return end_with_distance(data_address + mark.index * sizeof(uint64_t), kDistanceBytes);
    case Mark::kReference: return code.references.push_back({mark.address, targets_[mark.index], -kDistanceBytes});
    case Mark::kJump:
      if (mark.size == kShortJumpBytes) {
        place[0] = mark.flags == Flags::Always ? kShortJump : kShortJumpIf | flags;
        return end_with_distance(labels_[mark.index], 1);
      }
      place[0] = mark.flags == Flags::Always ? kJump : kEscape;
      place[1] = kJumpIf | flags;
      return end_with_distance(labels_[mark.index], kDistanceBytes);
  }
}

MachineCode Encoder::finish() {
  // To shorten one jump makes no other longer.
  lay_out();
  for (Section each : {kUsual, kRare}) {
    for (Mark& mark : sections_[each].marks) {
      if (mark.kind == Mark::kJump &&
          std::in_range<int8_t>(int64_t{labels_[mark.index]} - mark.address - kShortJumpBytes))
        mark.size = kShortJumpBytes;
    }
  }
  uint32_t code_size = lay_out();
  uint32_t data_address = __builtin_align_up(code_size, sizeof(uint64_t));
  MachineCode code{.bytes = std::vector<char>(data_address + data_.size() * sizeof(uint64_t)),
                   .data_bytes = data_address - code_size + data_.size() * sizeof(uint64_t)};
  auto next = code.bytes.begin();
  for (Section each : {kUsual, kRare}) {
    const std::vector<char>& bytes = sections_[each].bytes;
    auto copied = bytes.begin();
    for (const Mark& mark : sections_[each].marks) {
      next = std::copy(copied, bytes.begin() + mark.after, next) + mark.size;
      copied = bytes.begin() + mark.after;
      write(mark, data_address, code);
    }
    next = std::copy(copied, bytes.end(), next);
  }
  std::ranges::copy(std::as_bytes(std::span(data_)), reinterpret_cast<std::byte*>(code.bytes.data() + data_address));
  return code;
}

}  // namespace weft::jit::quick
