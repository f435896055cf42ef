#include "tests/unit/bytecode/compiled.h"
#include "vm/bytecode/dump.h"

namespace weft {
namespace {

class TextTest : public CompiledTest {
 protected:
  // Without the Enter that starts every function, and the ReturnNone that ends it.
  std::string body_of(const std::string& function) {
    const Code& code = compile(function);
    std::string text;
    for (uint32_t i = 1; i + 1 < code.instruction_count; i++) text += (i > 1 ? "; " : "") + dump_instruction(code, i);
    return text;
  }
};

TEST_F(TextTest, ShowsAFunctionWithItsChildren) {
  EXPECT_EQ(dump_bytecode(compile("(n)\n  local function get() return n end\nend")),
            "function f (test:1), 2 registers\n"
            "  capture _ENV from ^0\n"
            "  local n in r0 over [1, 4)\n"
            "  local get in r1 over [3, 4)\n"
            "     0   [2] Enter 1 0\n"
            "     1   [2] NewBox r0\n"
            "     2   [2] NewClosure r1 #0\n"
            "     3   [3] ReturnNone\n"
            "\n"
            "function get (test:2), 1 registers\n"
            "  capture n from r0\n"
            "     0   [2] Enter 0 0\n"
            "     1   [2] GetCapture r0 ^n\n"
            "     2   [2] Return r0\n"
            "     3   [2] ReturnNone\n");
}

TEST_F(TextTest, ConstantsAreFoldedIntoOperands) {
  EXPECT_EQ(body_of("(a) local k <const> = 2 ^ 3; a = a * -k end"), "LuaMultiplyConstant r0 r0 -8.0");
  EXPECT_EQ(body_of("(a) a = 1 - a end"), "LoadInteger r1 1; LuaSubtract r0 r1 r0");
}

TEST_F(TextTest, ConditionsAreBranches) {
  EXPECT_EQ(body_of("(a, b) if a ~= nil and (1 < b or not a) then a = b end end"),
            "JumpIfNil r0 -> 5; LuaIfGreaterConstant r1 1 -> 4; LuaIfTrue r0 -> 5; Move r0 r1");
  EXPECT_EQ(body_of("(a, b) while true do if a > b then break end end end"), "LuaIfLess r1 r0 -> 3; Loop -> 1");
  EXPECT_EQ(body_of("(a) a = a or 1 end"), "LuaIfTrue r0 -> 3; LoadInteger r0 1");
}

TEST_F(TextTest, ConstructorsFillATemplate) {
  EXPECT_EQ(body_of("(a, ...) return {x = a, 1, x = a, ...} end"),
            "NewObject r1 {\"x\", [1]}; InitField r1 r0 0; LoadInteger r2 1; SetField r0 r1 \"x\"; "
            "LoadVarargs r3 open; InitElements r1 1+open 1; Return r1");
}

TEST_F(TextTest, AVariableToCloseRulesOutATailCall) {
  EXPECT_EQ(body_of("(a) return a:m(g) end"), "GetMethod r1 r0 \"m\"; GetCapturedField r4 ^_ENV \"g\"; TailCall r1 2");
  EXPECT_EQ(body_of("(a) local r <close> = a; return a() end"),
            "Move r1 r0; LuaMarkToClose r1; Move r2 r0; CallMany r2 0 open; LuaClose r1 2+open; "
            "ReturnMany r2 0+open; LuaClose r1 0");
}

}  // namespace
}  // namespace weft
