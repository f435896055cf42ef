// JavaScript's compiler, for a function's body and for a module. Every early error must be found at once, so each
// function that was left for later must compile.
#include "tests/fuzz/support.h"
#include "vm/bytecode/code.h"
#include "vm/node/loader.h"

namespace weft::fuzzing {
namespace {

void compile_all(Thread& thread, Code& code) {
  if (code.is_lazy) {
    Result<Code*> compiled = js::compile_now(thread, code);
    WEFT_CHECK(!compiled.threw());
    if (compiled.value() != nullptr) compile_all(thread, *compiled.value());
    return;
  }
  code.liveness();
  for (Code* child : code.description.children) compile_all(thread, *child);
}

}  // namespace

void fuzz(std::string_view input) {
  with_thread([&](Thread& thread) {
    js::SourceRef source = js::node::make_source("input", std::string(input));
    js::attempt(thread, [&]() -> Result<Value> {
      js::Function* function = TRY(js::compile_function_body(thread, source, {}));
      compile_all(thread, *static_cast<Code*>(const_cast<Executable*>(function->body.executable)));
      return Value::undefined();
    });
    js::attempt(thread, [&]() -> Result<Value> {
      TRY(js::parse_module(thread, source));
      return Value::undefined();
    });
  });
}

}  // namespace weft::fuzzing
