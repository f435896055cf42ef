#include "jit/baseline/compiler.h"

#include <cstring>

#include "jit/baseline/stencil.h"
#include "vm/stack/script_frame.h"

namespace weft::jit {
namespace {

const Stencil& stencil_for(Opcode opcode) { return kStencils[static_cast<size_t>(opcode)]; }

class Assembler {
 public:
  explicit Assembler(const Code& code) : code_(code), starts_(code.instruction_count + 1) {
    size_t cold_size = 0;
    for (uint32_t i = 0; i < code.instruction_count; i++) {
      const Stencil& stencil = stencil_for(code.at(i).opcode);
      starts_[i + 1] = starts_[i] + stencil.hot.code.size();
      cold_size += stencil.cold.code.size();
    }
    output_.bytes.resize(starts_.back() + cold_size);
    cold_ = starts_.back();
    for (index_ = 0; index_ < code.instruction_count; index_++) {
      const Stencil& stencil = stencil_for(code.at(index_).opcode);
      copy(stencil.hot, starts_[index_]);
      copy(stencil.cold, cold_);
      cold_ += stencil.cold.code.size();
    }
  }

  const MachineCode& output() const { return output_; }
  size_t start_of(uint32_t index) const { return starts_[index]; }

 private:
  int64_t value_of(Hole hole) const {
    const Instruction& instruction = code_.instructions[index_];
    constexpr int64_t kSlot = sizeof(Value);
    constexpr int64_t kConstants = sizeof(Code);
    switch (hole) {
      case Hole::offset_a: return instruction.a * kSlot;
      case Hole::offset_b: return instruction.b * kSlot;
      case Hole::offset_c: return instruction.c * kSlot;
      case Hole::number_a: return instruction.a;
      case Hole::number_b: return instruction.b;
      case Hole::number_c: return instruction.c;
      case Hole::number_x: return instruction.x;
      case Hole::takes_open: return instruction.takes_open ? 1 : 0;
      case Hole::constant_b: return kConstants + instruction.b * kSlot;
      case Hole::constant_x: return kConstants + instruction.x * kSlot;
      case Hole::feedback: return instruction.feedback;
      case Hole::site: return static_cast<int64_t>(Link::site(FrameKind::Baseline, position_of(code_, &instruction)));
      case Hole::next: return static_cast<int64_t>(starts_[index_ + 1]);
      case Hole::target: return static_cast<int64_t>(starts_[index_ + instruction.x]);
      case Hole::hot: return static_cast<int64_t>(starts_[index_]);
      case Hole::cold: return static_cast<int64_t>(cold_);
      case Hole::external: break;
    }
    __builtin_unreachable();
  }

  void copy(const StencilPart& part, size_t start) {
    std::ranges::copy(part.code, output_.bytes.begin() + static_cast<ptrdiff_t>(start));
    for (const Patch& patch : part.patches) {
      size_t offset = start + patch.offset;
      if (patch.hole == Hole::external) {
        output_.references.push_back({offset, patch.external, patch.addend});
        continue;
      }
      int64_t value = value_of(patch.hole) + patch.addend;
      if (patch.form == Patch::kRelative32) value -= static_cast<int64_t>(offset);
      std::memcpy(&output_.bytes[offset], &value, patch.form == Patch::kAbsolute64 ? 8 : 4);
    }
  }

  const Code& code_;
  std::vector<size_t> starts_;
  MachineCode output_;
  uint32_t index_ = 0;
  size_t cold_ = 0;
};

}  // namespace

std::optional<BaselineCode> compile_baseline(Linker& linker, const Code& code) {
  Assembler assembler(code);
  BaselineCode result{linker.link(assembler.output()), {}};
  if (!result.linked) return std::nullopt;
  result.entries.reserve(code.instruction_count);
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    result.entries.push_back(reinterpret_cast<Entry>(result.linked.start() + assembler.start_of(i)));
  }
  return result;
}

}  // namespace weft::jit
