// Hooks that are C functions. One runs in a frame of its own, which the C API does not count as a level.
#include "vm/lua/api/bridge.h"
#include "vm/lua/library/hook_probe.h"
#include "vm/stack/coroutine.h"
#include "vm/stack/instrumentation.h"
#include "vm/stack/walker.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

struct Notice {
  lua_Hook hook;
  lua_Debug record;
};

int run_hook(lua_State* state) {
  Notice notice = *static_cast<Notice*>(pop(state).as_pointer());  // A copy, since only this frame is pinned.
  state->call->is_hook = true;
  notice.hook(state, &notice.record);
  Thread& thread = stack_of(state);
  if (!state->call->hook_yields) return 0;
  thread.non_yieldable--;
  bool threw = yield(thread, {thread.stack_end(), 0}).threw();
  thread.non_yieldable++;
  if (threw) unwind(state);
  return 0;
}

class ForeignHook final : public HookProbe {
 public:
  explicit ForeignHook(HookSetting setting) : HookProbe(setting.mask, setting.count), function(setting.function) {}

  void pass_to(Thread& coroutine) const override {
    coroutine.attach(
        std::make_shared<ForeignHook>(HookSetting{function, static_cast<int>(mask), static_cast<int>(period)}));
    if (takes_estimates) turn_to_estimates(coroutine, coroutine.runtime->work_until_probe);
  }

  const lua_Hook function;

 private:
  Result<void> report(Thread& thread, HookEvent event, std::optional<int> line) override {
    Notice notice{function, {}};
    notice.record.event = static_cast<int>(event);
    notice.record.currentline = line.value_or(-1);
    notice.record.i_ci = static_cast<CallInfo*>(const_cast<void*>(StackWalker(thread).frame().address()));
    TRY(call(thread, hidden_function(Bridge::of(thread)), {Value::pointer(&notice)}, CallReason::Probe));
    return {};
  }
};

// What C gets for a hook of debug.sethook, to put back later.
void relay_to_script(lua_State* state, lua_Debug* record) {
  std::optional<int> line = record->currentline >= 0 ? std::optional(record->currentline) : std::nullopt;
  perform(state, [&](Thread& thread) { return call_script_hook(thread, static_cast<HookEvent>(record->event), line); });
}

HookSetting hook_of(lua_State* state) {
  if (state->has_new_hook) return state->new_hook;
  const HookProbe* probe = HookProbe::of(*state->thread);
  if (probe == nullptr) return {};
  const auto* foreign = dynamic_cast<const ForeignHook*>(probe);
  return {foreign != nullptr ? foreign->function : relay_to_script, static_cast<int>(probe->mask),
          static_cast<int>(probe->period)};
}

void list_as_having_new_hook(lua_State* state) {
  std::atomic<lua_State*>& first = state->bridge->first_with_new_hook;
  state->next_with_new_hook = first;
  while (!first.compare_exchange_weak(state->next_with_new_hook, state)) continue;
}

template <class Action>
void empty_list_of_new_hooks(Bridge& bridge, Action action) {
  for (lua_State* state = bridge.first_with_new_hook.exchange(nullptr); state != nullptr;)
    action(std::exchange(state, state->next_with_new_hook));
}

}  // namespace

Function* api::hidden_function(Bridge& bridge) {
  Function* function = bridge.function_for(run_hook);
  ForeignFunction::of(function)->suggest_name("(C hook)");
  return function;
}

void api::apply_new_hooks(Bridge& bridge) {
  empty_list_of_new_hooks(bridge, [](lua_State* state) {
    state->has_new_hook = false;
    HookSetting setting = state->new_hook;
    state->thread->will_change();
    state->thread->attach(setting.function != nullptr ? std::make_shared<ForeignHook>(setting) : nullptr);
  });
}

void api::forget_new_hook(lua_State* state) {
  empty_list_of_new_hooks(*state->bridge, [&](lua_State* other) {
    if (other != state) list_as_having_new_hook(other);
  });
}

// A signal handler or another thread may call this, so it only leaves a note.
void lua_sethook(lua_State* state, lua_Hook hook, int mask, int count) {
  state->new_hook = hook != nullptr && mask != 0 ? HookSetting{hook, mask, count} : HookSetting{};
  if (!state->has_new_hook.exchange(true)) list_as_having_new_hook(state);
  state->bridge->runtime.interrupt([](Thread& thread) -> Result<void> {
    apply_new_hooks(Bridge::of(thread));
    return {};
  });
}

lua_Hook lua_gethook(lua_State* state) { return hook_of(state).function; }
int lua_gethookmask(lua_State* state) { return hook_of(state).mask; }
int lua_gethookcount(lua_State* state) { return hook_of(state).count; }
