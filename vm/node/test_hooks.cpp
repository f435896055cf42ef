// With --test-hooks: test262's `print` and `$262`, and `hooks`, with which tests force and query tiers. No tier above
// the one that --jit allows is ever reached.
#include <unistd.h>

#include "vm/bytecode/code.h"
#include "vm/js/builtins/builtins.h"
#include "vm/node/host.h"
#include "vm/node/system/standard_streams.h"

namespace weft::js::node {
namespace {

// Enough for caches to fill, and for allocation sites to learn.
constexpr int kWarmUpCalls = 5;

Result<Value> print(Thread& thread, Arguments arguments) {
  std::string line;
  for (size_t i = 0; i < arguments.size(); i++) line += (i > 0 ? " " : "") + TRY(to_utf8_string(thread, arguments[i]));
  write_output(STDOUT_FILENO, line + '\n');
  return Value::undefined();
}

Result<Value> detach(Thread& thread, Arguments arguments) {
  detach_array_buffer(thread, arguments[0]);
  return Value::null();
}

Result<Value> eval_script(Thread& thread, Arguments arguments) {
  return run_script(
      thread, make_source("[evalScript]", to_utf8(TRY(to_string_view(thread, arguments[0])), LoneSurrogates::Encode)));
}

Result<Value> collect(Thread& thread, Arguments) {
  thread.runtime->collect(thread, gc::Collection::Full);
  return Value::undefined();
}

Result<Value> create_realm(Thread& thread, Arguments);

Value tier_name(Thread& thread, Tier tier) {
  constexpr std::string_view kNames[] = {"interpreted", "baseline", "optimized"};
  return make_string(thread, kNames[static_cast<size_t>(tier)]);
}

// Of either language.
Result<weft::Function*> script_of(Thread& thread, Arguments arguments) {
  Value value = arguments[0];
  weft::Function* function = value.is_function()   ? value.as_function()
                             : as<Function>(value) ? &as<Function>(value)->body
                                                   : nullptr;
  if (!function || !function->executable->is_script()) return throw_is_not(thread, value, "a function of a script");
  return function;
}

Result<const Code*> code_of(Thread& thread, Arguments arguments) {
  return static_cast<const Code*>(TRY(script_of(thread, arguments))->executable);
}

template <Tier kTier, int kCalls = 0>
Result<Value> force(Thread& thread, Arguments arguments) {
  weft::Function* function = TRY(script_of(thread, arguments));
  for (int i = 0; i < kCalls; i++) TRY(call(thread, arguments[0], Value::undefined(), arguments.from(1)));
  if (thread.runtime->jit) thread.runtime->jit->force(*function, kTier);
  return Value::undefined();
}

Result<Value> tier(Thread& thread, Arguments arguments) {
  const Code* code = TRY(code_of(thread, arguments));
  return tier_name(thread, thread.runtime->jit ? thread.runtime->jit->tier_of(*code) : Tier::Interpreter);
}

Result<Value> deopts(Thread& thread, Arguments arguments) {
  const Code* code = TRY(code_of(thread, arguments));
  return Value::integer(thread.runtime->jit ? thread.runtime->jit->deopts_of(*code) : 0);
}

Result<Value> highest_tier(Thread& thread, Arguments) {
  return tier_name(thread, thread.runtime->jit ? thread.runtime->options.highest_tier : Tier::Interpreter);
}

Result<Value> is_stressed(Thread& thread, Arguments) {
  const Options& options = thread.runtime->options;
  return Value::boolean(options.stress_jit || options.stress_deopt || options.stress_gc);
}

constexpr Native kPrint("print", print, 1);
constexpr Native kTest262[] = {{"$262.createRealm", create_realm},
                               {"$262.detachArrayBuffer", detach, 1},
                               {"$262.evalScript", eval_script, 1},
                               {"$262.gc", collect}};
constexpr Native kHooks[] = {{"hooks.optimize", force<Tier::Optimized, kWarmUpCalls>, 1},
                             {"hooks.compile", force<Tier::Optimized>, 1},
                             {"hooks.is_stressed", is_stressed},
                             {"hooks.baseline", force<Tier::Baseline>, 1},
                             {"hooks.tier", tier, 1},
                             {"hooks.deopts", deopts, 1},
                             {"hooks.highest_tier", highest_tier}};

// Its functions belong to the current realm.
Object* define_test262(Thread& thread) {
  Object& test262 = *define_namespace(thread, "$262");
  define_natives(thread, test262, kTest262);
  define_value(thread, test262, "global", Realm::of(thread).global);
  return &test262;
}

constexpr Native kDefineTest262("", [](Thread& thread, Arguments) -> Result<Value> { return define_test262(thread); });

Result<Value> create_realm(Thread& thread, Arguments) {
  Function* define = nullptr;
  {
    Realm::Scope scope(thread, Realm::create_another(thread));
    define = Function::create(thread, kDefineTest262);
  }
  return call(thread, define, Value::undefined());
}

}  // namespace

void install_test_hooks(Thread& thread) {
  Object& global = *Realm::of(thread).global;
  define_native(thread, global, kPrint);
  define_lazily(thread, *define_test262(thread), "internal/threads/test_agent", {"agent"});
  define_natives(thread, *define_namespace(thread, "hooks"), kHooks);
}

}  // namespace weft::js::node
