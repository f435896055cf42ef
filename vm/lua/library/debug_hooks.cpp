// debug.sethook and debug.gethook.
#include "vm/bytecode/code.h"
#include "vm/bytecode/liveness.h"
#include "vm/lua/library/debug.h"
#include "vm/lua/library/hook_probe.h"
#include "vm/stack/call.h"
#include "vm/stack/instrumentation.h"

namespace weft::lua {
namespace {

// The registry's key for a table of each thread's hook, with weak keys. That way a probe need hold no cell.
constexpr std::string_view kHooksKey = "_HOOKKEY";

Value hook_of(Thread& thread) {
  Value hooks = get_field(thread, *Realm::of(thread).registry, kHooksKey);
  return hooks.is_object() ? hooks.as_object()->get(&thread) : Value::nil();
}

Object& hooks_table(Thread& thread) {
  Object& registry = *Realm::of(thread).registry;
  if (Value hooks = get_field(thread, registry, kHooksKey); hooks.is_object()) return *hooks.as_object();
  Object* hooks = new_table(thread, 1);
  set_field(thread, *hooks, "__mode", literal(thread, "k"));
  hooks->set_metatable(*thread.runtime, hooks);
  set_field(thread, registry, kHooksKey, hooks);
  return *hooks;
}

// A back-edge that only passes control on is no place in the program: the event comes at the head of its loop.
bool is_passed_over(const Code& code, uint32_t index, uint32_t previous) {
  Instruction instruction = code.at(index);
  if (instruction.opcode != Opcode::Loop) return false;
  if (code.at(index + instruction.x).opcode == Opcode::LuaIterate) return true;
  Instruction before = code.at(previous);
  return jumps(before.opcode) && previous + before.x == index && before.opcode != Opcode::LuaForPrepare;
}

bool starts_line(const Code& code, uint32_t index, uint32_t previous) {
  if (previous == 0 || index <= previous) return true;
  return !code.description.hides_debug_info && code.lines[index] != code.lines[previous] &&
         !is_passed_over(code, index, previous);
}

class ScriptHook final : public HookProbe {
 public:
  using HookProbe::HookProbe;

 private:
  Result<void> report(Thread& thread, HookEvent event, std::optional<int> line) override {
    return call_script_hook(thread, event, line);
  }
};

constexpr std::string_view kEventLetters = "crl";

unsigned parse_mask(std::string_view letters, int64_t period) {
  unsigned mask = period > 0 ? mask_of(HookEvent::Count) : 0;
  for (size_t event = 0; event < kEventLetters.size(); event++)
    if (letters.find(kEventLetters[event]) != std::string_view::npos) mask |= mask_of(static_cast<HookEvent>(event));
  return mask;
}

std::string letters_of(const HookProbe& probe) {
  std::string letters;
  for (size_t event = 0; event < kEventLetters.size(); event++)
    if (probe.wants(static_cast<HookEvent>(event))) letters += kEventLetters[event];
  return letters;
}

Returned sethook(Thread& thread, Arguments arguments) {
  auto [subject, first] = Subject(thread, arguments);
  std::shared_ptr<HookProbe> probe;
  if (!arguments[first].is_nil()) {
    std::string_view letters = TRY(check_text(thread, arguments, first + 1));
    TRY(check_function(thread, arguments, first));
    int64_t period = TRY(optional_integer(thread, arguments, first + 2, 0));
    if (unsigned mask = parse_mask(letters, period)) probe = std::make_shared<ScriptHook>(mask, period);
  }
  TRY(raw_set(thread, hooks_table(thread), &subject, arguments[first]));
  subject.attach(std::move(probe));
  return Returned::none();
}

Returned gethook(Thread& thread, Arguments arguments) {
  Thread& subject = Subject(thread, arguments).thread;
  const HookProbe* probe = HookProbe::of(subject);
  if (!probe) return Value::nil();
  Value hook = dynamic_cast<const ScriptHook*>(probe) ? hook_of(subject) : literal(thread, "external hook");
  return arguments.results(hook, literal(thread, letters_of(*probe)), Value::integer(probe->period));
}

constexpr Builtin kBuiltins[] = {{"debug.sethook", sethook}, {"debug.gethook", gethook}};

}  // namespace

Result<void> HookProbe::on_call(Thread& thread, Transfer arguments) {
  if (!wants(HookEvent::Call)) return {};
  bool is_tail_call = StackWalker(thread).frame().was_tail_called();
  return report_transfer(thread, is_tail_call ? HookEvent::TailCall : HookEvent::Call, arguments);
}

Result<void> HookProbe::on_return(Thread& thread, Transfer results) {
  return wants(HookEvent::Return) ? report_transfer(thread, HookEvent::Return, results) : Result<void>();
}

Result<void> HookProbe::on_instruction(Thread& thread, const Code& code, uint32_t index, uint32_t previous) {
  // An exact count keeps the program in the interpreter, and a watchdog does not need one.
  constexpr int64_t kLeastPeriodToEstimate = 100, kMostCountedExactly = 500'000;
  if (mask == mask_of(HookEvent::Count) && period >= kLeastPeriodToEstimate &&
      ++counted_exactly_ > kMostCountedExactly) {
    turn_to_estimates(thread, countdown_);
    return {};
  }
  if (wants(HookEvent::Count) && --countdown_ == 0) {
    countdown_ = period;
    TRY(report(thread, HookEvent::Count, std::nullopt));
  }
  // `previous` may be of another function, if an error came between.
  if (!wants(HookEvent::Line) || !starts_line(code, index, std::min(previous, index))) return {};
  bool has_lines = !code.description.hides_debug_info;
  return report(thread, HookEvent::Line, has_lines ? std::optional<int>(code.lines[index]) : std::nullopt);
}

Result<void> HookProbe::on_work_done(Thread& thread) {
  int64_t& left = thread.runtime->work_until_probe;
  int64_t times = (-left - 1) / period + 1;
  left += times * period;
  for (; times > 0 && thread.probe.get() == this; times--) TRY(report(thread, HookEvent::Count, std::nullopt));
  return {};
}

Result<void> HookProbe::report_transfer(Thread& thread, HookEvent event, Transfer values) {
  transfer_ = values;
  Result<void> result = report(thread, event, std::nullopt);
  transfer_.reset();
  return result;
}

Result<void> call_script_hook(Thread& thread, HookEvent event, std::optional<int> line) {
  constexpr std::string_view kNames[] = {"call", "return", "line", "count", "tail call"};
  Value hook = hook_of(thread);
  if (!hook.is_function()) return {};
  Value name = literal(thread, kNames[static_cast<size_t>(event)]);
  TRY(call(thread, hook, {name, line ? Value::integer(*line) : Value::nil()}, CallReason::Probe));
  return {};
}

std::optional<Transfer> current_transfer(const Thread& thread) {
  const HookProbe* probe = HookProbe::of(thread);
  return probe ? probe->transfer() : std::nullopt;
}

std::span<const Builtin> debug_hook_builtins() { return kBuiltins; }

}  // namespace weft::lua
