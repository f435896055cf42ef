// Writes a program's machine code, in one pass.
#pragma once

#include "jit/quick/compiler.h"
#include "jit/quick/x86_64/allocator.h"
#include "jit/quick/x86_64/forms.h"

namespace weft::jit::quick {

class Generator {
 public:
  explicit Generator(Program& program)
      : program_(program), encoder_(program.blocks.size(), program.data), allocator_(program, encoder_) {}
  Output run();

 private:
  // The two sides of a test. The second is an immediate if there is one.
  struct Comparison {
    Register left;
    Operand right;
    std::optional<int32_t> immediate;
  };

  // generate_control.cpp
  void generate(const Instruction& instruction);
  void jump(const Instruction& instruction, Flags flags);
  void call(const Instruction& instruction);
  void call_rarely(const Instruction& instruction);
  void pass_arguments(const Instruction& instruction);
  void transfer(const Instruction& instruction);
  void map_frame_state(const Instruction& instruction);

  // generate_values.cpp
  void compute(const Instruction& instruction);
  void arithmetic(Instruction instruction, form::Arithmetic operation);
  void binary(Instruction instruction, Form form, bool commutes);
  void shift(const Instruction& instruction, form::Shift operation);
  void divide(const Instruction& instruction, form::Unary operation, Register result);
  void convert(const Instruction& instruction, Form form, uint8_t bytes);
  void round(const Instruction& instruction, uint8_t direction);
  void load(const Instruction& instruction);
  void store(const Instruction& instruction);
  void select(const Instruction& instruction);
  Operand address_of(const Instruction& instruction);
  Comparison prepare_test(const Instruction& instruction);
  Flags test(const Instruction& instruction, const Comparison& sides);
  void emit_with_immediate(form::Arithmetic operation, uint8_t bytes, Register reg, int32_t immediate);
  std::optional<int32_t> immediate_for(Id id, uint8_t bytes) const;
  bool is_float(Id id) const { return program_.variables[id].bank == Bank::Float; }

  const Program& program_;
  Encoder encoder_;
  Allocator allocator_;
  Mover mover_{encoder_};
  std::vector<Move> moves_;
  size_t argument_bytes_ = 0;  // The most that a call passes on the stack.
  Output output_;              // Its offsets are labels until the end.
};

}  // namespace weft::jit::quick
