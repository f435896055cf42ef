// debug.sethook and debug.gethook.
#include "vm/bytecode/code.h"
#include "vm/bytecode/liveness.h"
#include "vm/lua/library/debug.h"
#include "vm/stack/call.h"

namespace weft::lua {
namespace {

// In the registry: each thread's hook, under weak keys. So a probe holds no cell.
constexpr std::string_view kHooksKey = "_HOOKKEY";

Value hook_of(Thread& thread) {
  Value hooks = get_field(thread, *State::of(thread).registry, kHooksKey);
  return hooks.is_object() ? hooks.as_object()->get(&thread) : Value::nil();
}

Object& hooks_table(Thread& thread) {
  Object& registry = *State::of(thread).registry;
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

class HookProbe final : public Probe {
 public:
  static const HookProbe* of(const Thread& thread) { return dynamic_cast<const HookProbe*>(thread.probe.get()); }

  HookProbe(std::string_view mask, int64_t period)
      : wants_calls_(mask.find('c') != std::string_view::npos),
        wants_returns_(mask.find('r') != std::string_view::npos),
        wants_lines_(mask.find('l') != std::string_view::npos),
        period_(period),
        countdown_(period) {}

  bool wants_anything() const { return wants_calls_ || wants_returns_ || wants_lines_ || period_ > 0; }
  std::string mask() const {
    return std::string(wants_calls_, 'c').append(wants_returns_, 'r').append(wants_lines_, 'l');
  }
  int64_t period() const { return period_; }
  std::optional<Transfer> transfer() const { return transfer_; }

  Result<void> on_call(Thread& thread, Transfer arguments) override {
    if (!wants_calls_) return {};
    return report_transfer(thread, StackWalker(thread).frame().was_tail_called() ? "tail call" : "call", arguments);
  }

  Result<void> on_return(Thread& thread, Transfer results) override {
    return wants_returns_ ? report_transfer(thread, "return", results) : Result<void>();
  }

  Result<void> on_instruction(Thread& thread, const Code& code, uint32_t index, uint32_t previous) override {
    if (period_ > 0 && --countdown_ == 0) {
      countdown_ = period_;
      TRY(report(thread, "count"));
    }
    // `previous` may be of another function, if an error came between.
    if (!wants_lines_ || !starts_line(code, index, std::min(previous, index))) return {};
    return report(thread, "line", code.description.hides_debug_info ? Value::nil() : Value::integer(code.lines[index]));
  }

 private:
  static Result<void> report(Thread& thread, std::string_view event, Value line = {}) {
    Value hook = hook_of(thread);
    if (hook.is_function()) TRY(call(thread, hook, {literal(thread, event), line}, CallReason::Probe));
    return {};
  }

  Result<void> report_transfer(Thread& thread, std::string_view event, Transfer values) {
    transfer_ = values;
    Result<void> result = report(thread, event);
    transfer_.reset();
    return result;
  }

  bool wants_calls_, wants_returns_, wants_lines_;
  int64_t period_, countdown_;
  std::optional<Transfer> transfer_;
};

Returned sethook(Thread& thread, Arguments arguments) {
  auto [subject, first] = Subject(thread, arguments);
  std::shared_ptr<HookProbe> probe;
  if (!arguments[first].is_nil()) {
    std::string_view mask = TRY(check_text(thread, arguments, first + 1));
    TRY(check_function(thread, arguments, first));
    probe = std::make_shared<HookProbe>(mask, TRY(optional_integer(thread, arguments, first + 2, 0)));
    if (!probe->wants_anything()) probe.reset();
  }
  TRY(raw_set(thread, hooks_table(thread), &subject, arguments[first]));
  subject.attach(std::move(probe));
  return Returned::none();
}

Returned gethook(Thread& thread, Arguments arguments) {
  Thread& subject = Subject(thread, arguments).thread;
  const HookProbe* probe = HookProbe::of(subject);
  if (!probe) return Value::nil();
  return arguments.results(hook_of(subject), literal(thread, probe->mask()), Value::integer(probe->period()));
}

constexpr Builtin kBuiltins[] = {{"debug.sethook", sethook}, {"debug.gethook", gethook}};

}  // namespace

std::optional<Transfer> current_transfer(const Thread& thread) {
  const HookProbe* probe = HookProbe::of(thread);
  return probe ? probe->transfer() : std::nullopt;
}

std::span<const Builtin> debug_hook_builtins() { return kBuiltins; }

}  // namespace weft::lua
