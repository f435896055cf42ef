// Lua's compiler. What compiles must compile again from its dump.
#include "tests/fuzz/support.h"
#include "vm/bytecode/code.h"
#include "vm/lua/load.h"

namespace weft::fuzzing {
namespace {

void analyze(Code& code) {
  code.liveness();
  for (Code* child : code.description.children) analyze(*child);
}

}  // namespace

void fuzz(std::string_view input) {
  with_thread([&](Thread& thread) {
    lua::Loaded chunk = lua::load_chunk(thread, std::string(input), "=input", "t");
    if (!chunk.function) return WEFT_CHECK(!chunk.error.empty());
    analyze(*static_cast<Code*>(const_cast<Executable*>(chunk.function->executable)));
    WEFT_CHECK(lua::load_chunk(thread, lua::dump_function(thread, *chunk.function, false), "=dump", "b").function !=
               nullptr);
  });
}

}  // namespace weft::fuzzing
