// A fixture that compiles Lua text, as the shortest way to write bytecode.
#pragma once

#include <gtest/gtest.h>

#include "vm/lua/compiler/compiler.h"
#include "vm/lua/state.h"

namespace weft {

class CompiledTest : public testing::Test {
 protected:
  CompiledTest() { lua::State::install(runtime_); }

  // From its parameter list to its `end`.
  Code& compile(const std::string& function) {
    lua::Compiled compiled = lua::compile(runtime_, {.source = std::make_shared<Source>("=test", "test", function),
                                                     .form = lua::FunctionForm::Function,
                                                     .name = "f",
                                                     .first_line = 1});
    EXPECT_EQ(compiled.error, "");
    return *compiled.code;
  }

 private:
  Runtime runtime_{Options{}};
};

}  // namespace weft
