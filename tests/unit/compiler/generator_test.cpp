// What JavaScript compiles to, where a script cannot tell: which checks, boxes and objects are left out.
#include <gtest/gtest.h>

#include "vm/bytecode/dump.h"
#include "vm/bytecode/liveness.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/modules.h"
#include "vm/stack/script_frame.h"

namespace weft::js {
namespace {

struct NoHost final : Host {
  Result<Module*> load_module(Thread& thread, std::string_view, std::string_view, std::string_view) override {
    return throw_type_error(thread, "There are no modules");
  }
  void initialize_import_meta(Thread&, std::string_view, Object&) override {}
  void track_rejection(Thread&, Promise&) override {}
  void note_throw(Thread&, Value) override {}
  void settle_when_woken(Thread&, Promise&, std::shared_ptr<Sleeper>, double) override {}
  Result<Value> wait_for(Thread& thread, Promise&) override { return throw_type_error(thread, "There is no loop"); }
  void visit_roots(gc::RootVisitor&) override {}
};

// Runs a script whose value is a function, calls that with a 1, and shows its code to `inspect`.
void with_code_of(const std::string& script, const std::function<void(Code&)>& inspect) {
  NoHost host;
  Runtime runtime({});
  runtime.run([&](Thread& thread) {
    Catcher catcher(thread);
    Realm::install(thread, host);
    Result<Value> function = run_script(thread, std::make_shared<Source>("", "test", script));
    ASSERT_FALSE(function.threw());
    (void)call(thread, function.value(), Value::undefined(), {Value::integer(1)});
    inspect(code_of(as<Function>(function.value())->body));
  });
}

// Without the Enter that starts every function.
std::string body_of(const std::string& script) {
  std::string text;
  with_code_of(script, [&](Code& code) {
    for (uint32_t i = 1; i < code.instruction_count; i++) text += (i > 1 ? "; " : "") + dump_instruction(code, i);
  });
  return text;
}

bool uses(const std::string& script, std::string_view instruction) {
  return body_of(script).find(instruction) != std::string::npos;
}

TEST(Generator, OperatesOnVariablesInPlace) {
  EXPECT_EQ(body_of("(a) => { a += 2; a++; return a }"), "JsAddConstant r1 r1 2; JsIncrement r1 r1; Return r1");
}

TEST(Generator, FusesComparisonsWithTheirJumps) {
  EXPECT_EQ(body_of("(a, b) => { while (a < 3 && a !== b) a++; return a }"),
            "JsUnlessLessConstant r1 3 -> 5; JsIfStrictEqual r1 r2 -> 5; JsIncrement r1 r1; Loop -> 1; Return r1");
}

TEST(Generator, ChecksADeadZoneOnlyWhereItMayBeEntered) {
  EXPECT_EQ(body_of("{ const early = 1; () => early }"), "GetCapture r1 ^early; Return r1");
  EXPECT_EQ(body_of("{ const read = () => late; const late = 1; read }"), "JsGetCapture r1 ^late; Return r1");
  EXPECT_FALSE(uses("(a) => { let b = a; return b }", "JsCheckInitialized"));
}

TEST(Generator, BoxesOnlyWhatIsCaptured) {
  EXPECT_TRUE(uses("(a, b) => () => b", "NewBox r2"));
  EXPECT_FALSE(uses("(a, b) => () => b", "NewBox r1"));
}

TEST(Generator, MakesReceiversAndArgumentsObjectsOnlyWhenUsed) {
  EXPECT_EQ(body_of("({ m(a) { return a } }).m"), "Return r1");
  EXPECT_TRUE(uses("({ m() { return this } }).m", "JsCoerceThis"));
  EXPECT_FALSE(uses("(function (a) { return arguments[0] + arguments.length })", "MapArguments"));
  EXPECT_TRUE(uses("(function (a) { a = 2; return arguments[0] })", "MapArguments"));
}

TEST(Generator, LeavesAFunctionLazyUntilItIsCalled) {
  with_code_of("() => { (() => {})(); return () => {} }", [](Code& code) {
    const std::vector<Code*>& children = code.description.children;
    EXPECT_EQ(children[0]->description.children.size(), 1U);
    EXPECT_TRUE(children[1]->is_lazy);
    EXPECT_TRUE(children[1]->description.children.empty());
  });
}

TEST(Generator, DefinesAHandlersRegisterOnlyOnTheWayToIt) {
  with_code_of("(a) => { try { return a } finally { a++ } }", [](Code& code) {
    ASSERT_EQ(code.description.handlers.size(), 1U);
    const Handler& handler = code.description.handlers[0];
    EXPECT_FALSE(code.liveness().is_live(handler.begin, handler.reg));
    EXPECT_TRUE(code.liveness().is_live(handler.target, handler.reg));
  });
}

}  // namespace
}  // namespace weft::js
