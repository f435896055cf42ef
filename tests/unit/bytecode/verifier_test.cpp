#include "vm/bytecode/verifier.h"

#include "tests/unit/bytecode/compiled.h"

namespace weft {
namespace {

class VerifierTest : public CompiledTest {
 protected:
  // Spoils the function's first instruction with that opcode.
  template <class Spoil>
  void expect_flaw(const char* function, Opcode opcode, std::string_view expected, Spoil spoil) {
    Code& code = compile(function);
    ASSERT_EQ(first_flaw(code), std::nullopt);
    uint32_t index = 0;
    while (code.at(index).opcode != opcode) index++;
    spoil(code.instructions[index]);
    std::string flaw = first_flaw(code).value_or("none");
    EXPECT_NE(flaw.find(expected), std::string::npos) << flaw;
  }
};

TEST_F(VerifierTest, FindsOperandsOutOfBounds) {
  expect_flaw("(t) return t.x end", Opcode::GetField, "outside the frame", [](Instruction& it) { it.b = 100; });
  expect_flaw("(f) f(1) end", Opcode::Call, "outside the frame", [](Instruction& it) { it.b = 100; });
  expect_flaw("(t) return t.x end", Opcode::GetField, "out of bounds", [](Instruction& it) { it.x = 1; });
  expect_flaw("(f) while f do f() end end", Opcode::Loop, "out of bounds", [](Instruction& it) { it.x = -100; });
}

TEST_F(VerifierTest, FindsBadFlow) {
  expect_flaw("(f) while f do f() end end", Opcode::Loop, "backwards",
              [](Instruction& it) { it.opcode = Opcode::Jump; });
  expect_flaw("() end", Opcode::Enter, "entry", [](Instruction& it) { it.opcode = Opcode::EnterVariadic; });
  expect_flaw("(a) end", Opcode::ReturnNone, "falls through", [](Instruction& it) { it.opcode = Opcode::LoadNil; });
}

TEST_F(VerifierTest, FindsOpenValuesThatAreNotTaken) {
  expect_flaw("(f) f(f()) end", Opcode::CallMany, "next instruction", [](Instruction& it) { it.c = 1; });
  expect_flaw("(...) return ... end", Opcode::ReturnMany, "next instruction",
              [](Instruction& it) { it.takes_open = false; });
  expect_flaw("(a, ...) return a, ... end", Opcode::ReturnMany, "cannot take",
              [](Instruction& it) { it.opcode = Opcode::Return; });
}

}  // namespace
}  // namespace weft
