#include "vm/bytecode/liveness.h"

#include "tests/unit/bytecode/compiled.h"

namespace weft {
namespace {

using Registers = std::vector<uint32_t>;

class LivenessTest : public CompiledTest {
 protected:
  static Registers live_at(Code& code, uint32_t index) {
    Registers live;
    for (uint32_t reg = 0; reg < code.description.frame_size; reg++) {
      if (code.liveness().is_live(index, reg)) live.push_back(reg);
    }
    return live;
  }

  static Registers live_at_first(Code& code, Opcode opcode) {
    uint32_t index = 0;
    while (code.at(index).opcode != opcode) index++;
    return live_at(code, index);
  }
};

TEST_F(LivenessTest, ACallUsesItsCalleeAndArgumentsButNotItsHeader) {
  EXPECT_EQ(live_at_first(compile("() g(1, 2) end"), Opcode::Call), (Registers{0, 2, 3}));
}

TEST_F(LivenessTest, AVariableIsLiveThroughoutItsScopeAndNoFurther) {
  Code& code = compile("(unused) do local inner = 1; g() end return -1 end");
  EXPECT_EQ(live_at_first(code, Opcode::Call), (Registers{0, 1, 2}));
  EXPECT_EQ(live_at(code, code.instruction_count - 3), (Registers{0}));
}

TEST_F(LivenessTest, AValueIsLiveOnItsWayToAnUnusedVariable) {
  EXPECT_EQ(live_at_first(compile("() local a, b = {}, g() end"), Opcode::Call), (Registers{0, 1}));
}

TEST_F(LivenessTest, OpenValuesAreNotInTheSets) {
  EXPECT_EQ(live_at_first(compile("(...) return 1, ... end"), Opcode::ReturnMany), (Registers{0}));
}

TEST_F(LivenessTest, ALoopKeepsItsStateButNotItsVariables) {
  EXPECT_EQ(live_at_first(compile("() for i = 1, 9 do g(i) end end"), Opcode::LuaForLoop), (Registers{0, 1, 2}));
  Code& generic = compile("() for k, v in next, {} do g(k) end end");
  EXPECT_EQ(live_at_first(generic, Opcode::LuaIterate), (Registers{0, 1, 2, 3, 4}));
  EXPECT_EQ(live_at_first(generic, Opcode::Loop), (Registers{0, 1, 2, 3, 4}));
  EXPECT_EQ(live_at_first(generic, Opcode::LuaClose), (Registers{0, 1, 2, 3}));
}

TEST_F(LivenessTest, AClosureUsesTheBoxesThatItCaptures) {
  Code& code = compile("(a, b) return function() return b end end");
  RegisterEffects effects = register_effects(code, code.at(2));
  EXPECT_EQ(effects.uses, std::vector<uint16_t>{1});
  EXPECT_EQ(effects.defs, std::vector<uint16_t>{2});
}

// A register that is live on entry is one that some path reaches without having written it.
TEST_F(LivenessTest, NothingIsLiveBeforeItIsInitialised) {
  for (const char* function : {
           "(a, ...) local b, c = ...; local d = a and b or c < 1; return d, a:m(...) end",
           "(a) for i = 1, 2 do if a then goto skip end local x <close> = {}; ::skip:: end end",
           "(a) repeat local x <close> = a(); if x then break end until (function() return x end)() end",
           "(a) for k, v, w in a do local function f() return f, k end; if v then return f(w) end end end",
           "(a) ::top:: do local x = {a, k = 1, a()}; if x then goto top end end; local y, z; return y .. z end",
       }) {
    EXPECT_EQ(live_at(compile(function), 0), Registers{}) << function;
  }
}

}  // namespace
}  // namespace weft
