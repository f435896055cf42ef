// The global `hooks`, with which tests force and query tiers. No tier above the one that --jit allows is ever reached.
#include "vm/bytecode/code.h"
#include "vm/lua/library.h"
#include "vm/lua/library/support.h"
#include "vm/stack/call.h"

namespace weft::lua {
namespace {

// Enough for caches to fill, and for allocation sites to learn.
constexpr int kWarmUpCalls = 5;

Value tier_name(Thread& thread, Tier tier) {
  constexpr std::string_view kNames[] = {"interpreted", "baseline", "optimized"};
  return literal(thread, kNames[static_cast<size_t>(tier)]);
}

Result<Function*> check_script(Thread& thread, Arguments arguments) {
  Function* function =
      arguments[0].is_callable_instance() ? Function::of(arguments[0]) : TRY(check_function(thread, arguments, 0));
  if (!function->executable->is_script()) return raise_argument_error(thread, 0, "Lua function expected");
  return function;
}

Result<const Code*> check_code(Thread& thread, Arguments arguments) {
  return static_cast<const Code*>(TRY(check_script(thread, arguments))->executable);
}

Returned force(Thread& thread, Function& function, Tier tier) {
  if (thread.runtime->jit) thread.runtime->jit->force(function, tier);
  return Returned::none();
}

Returned optimize(Thread& thread, Arguments arguments) {
  Function* function = TRY(check_script(thread, arguments));
  for (int i = 0; i < kWarmUpCalls; i++)
    thread.pop_to(TRY(call_for_all(thread, arguments[0], arguments.from(1))).data());
  return force(thread, *function, Tier::Optimized);
}

// With no warm-up: for a function that the test has already run in its own way.
Returned compile(Thread& thread, Arguments arguments) {
  return force(thread, *TRY(check_script(thread, arguments)), Tier::Optimized);
}

Returned baseline(Thread& thread, Arguments arguments) {
  return force(thread, *TRY(check_script(thread, arguments)), Tier::Baseline);
}

Returned tier(Thread& thread, Arguments arguments) {
  const Code* code = TRY(check_code(thread, arguments));
  return tier_name(thread, thread.runtime->jit ? thread.runtime->jit->tier_of(*code) : Tier::Interpreter);
}

Returned deopts(Thread& thread, Arguments arguments) {
  const Code* code = TRY(check_code(thread, arguments));
  return Value::integer(thread.runtime->jit ? thread.runtime->jit->deopts_of(*code) : 0);
}

Returned highest_tier(Thread& thread, Arguments) {
  return tier_name(thread, thread.runtime->jit ? thread.runtime->options.highest_tier : Tier::Interpreter);
}

Returned is_stressed(Thread& thread, Arguments) {
  const Options& options = thread.runtime->options;
  return Value::boolean(options.stress_jit || options.stress_deopt || options.stress_gc);
}

constexpr Builtin kBuiltins[] = {
    {"hooks.is_stressed", is_stressed},  {"hooks.optimize", optimize}, {"hooks.compile", compile},
    {"hooks.baseline", baseline},        {"hooks.tier", tier},         {"hooks.deopts", deopts},
    {"hooks.highest_tier", highest_tier}};

}  // namespace

Object* open_test_hooks(Thread& thread) { return new_library(thread, kBuiltins); }

}  // namespace weft::lua
