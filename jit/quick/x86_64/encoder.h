// Encodes instructions as bytes. Rare code goes after the usual code, and the constants after both.
//
// Where things lie is settled only at the end. So a jump is as short as it can be, and code can be put into a gap that
// was left for it earlier.
#pragma once

#include <array>
#include <unordered_map>
#include <utility>

#include "jit/orc/linker.h"

namespace weft::jit::quick {

// The general registers by their numbers, and then those for floats.
enum Register : uint8_t {
  // clang-format off
  rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15,
  xmm0, xmm15 = xmm0 + 15, kRegisterCount, kNoRegister = kRegisterCount,
  // clang-format on
};

// Each is beside its opposite.
enum class Flags : uint8_t {
  // clang-format off
  Overflow, NoOverflow, Below, AboveEqual, Equal, NotEqual, BelowEqual, Above,
  Sign, NoSign, Parity, NoParity, Less, GreaterEqual, LessEqual, Greater, Always,
  // clang-format on
};

constexpr Flags opposite(Flags flags) { return static_cast<Flags>(static_cast<uint8_t>(flags) ^ 1); }

struct Operand {
  enum Kind : uint8_t { kRegister, kMemory, kData };

  Operand(Register only) : base(only) {}  // NOLINT(google-explicit-constructor)
  Operand(Register base, int32_t offset, Register index = kNoRegister, uint8_t scale = 1)
      : kind(kMemory), base(base), index(index), scale(scale), offset(offset) {}

  Kind kind = kRegister;
  Register base, index = kNoRegister;
  uint8_t scale = 1;
  int32_t offset = 0;  // For data, the index of its word. No immediate may follow that.
};

struct Form {
  uint32_t opcode;  // Its bytes, first the highest.
  uint8_t prefix = 0;
};

class Encoder {
 public:
  using Label = uint32_t;
  enum Section : uint8_t { kUsual, kRare, kGaps };
  struct Gap {
    Section section;
    uint32_t mark;
  };

  Encoder(size_t label_count, std::vector<uint64_t> data) : labels_(label_count), data_(std::move(data)) {}

  // `bytes` is the size of the operands, where that takes a prefix. `reg` may be the rest of the opcode.
  void emit(Form form, uint8_t bytes, uint8_t reg, Operand operand);
  void emit_short(uint8_t opcode, uint8_t bytes, Register reg);  // With the register in the opcode.
  void emit_bytes(uint64_t bits, size_t count);
  void refer(uint8_t opcode, const void* target);  // A call or a jump out of this code.

  static Operand data_at(int32_t index);
  Operand constant(uint64_t bits);

  Label new_label();
  void bind(Label label);
  Label here();
  void jump(Label label, Flags flags = Flags::Always);

  Section section = kUsual;
  Gap leave_gap();
  // What `write` emits goes there. It must not jump or name anything.
  template <class Write>
  void fill(Gap gap, Write write) {
    Section before = std::exchange(section, kGaps);
    uint32_t begin = size();
    write();
    sections_[gap.section].marks[gap.mark].index = begin;
    sections_[gap.section].marks[gap.mark].size = static_cast<uint8_t>(size() - begin);
    section = before;
  }

  MachineCode finish();
  uint32_t offset_of(Label label) const { return labels_[label]; }  // Once it is finished.

 private:
  // A point in a section whose bytes depend on the final layout.
  struct Mark {
    enum Kind : uint8_t { kLabel, kJump, kGap, kData, kReference };

    Kind kind;
    uint8_t size = 0;
    Flags flags = Flags::Always;
    uint32_t index = 0;  // Of its label, its bytes among the gaps', its word or its target.
    uint32_t after = 0;  // How many of the section's bytes precede it.
    uint32_t address = 0;
  };
  struct Contents {
    std::vector<char> bytes;
    std::vector<Mark> marks;
  };

  uint32_t size() const { return static_cast<uint32_t>(sections_[section].bytes.size()); }
  void put(uint8_t byte) { sections_[section].bytes.push_back(static_cast<char>(byte)); }
  void add(Mark mark);
  uint32_t lay_out();
  void write(const Mark& mark, uint32_t data_address, MachineCode& code) const;

  std::array<Contents, 3> sections_;
  std::vector<uint32_t> labels_;
  std::vector<const void*> targets_;
  std::vector<uint64_t> data_;
  std::unordered_map<uint64_t, int32_t> constants_;
};

}  // namespace weft::jit::quick
