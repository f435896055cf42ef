// Turns a thread's probe events into those of Lua's hooks. What a hook is, a Lua or a C function, is left open.
#pragma once

#include <optional>

#include "vm/stack/probe.h"
#include "vm/stack/thread.h"

namespace weft::lua {

enum class HookEvent : uint8_t { Call, Return, Line, Count, TailCall };  // Numbered as in the C API.

constexpr unsigned mask_of(HookEvent event) { return 1U << static_cast<unsigned>(event); }

class HookProbe : public Probe {
 public:
  static const HookProbe* of(const Thread& thread) { return dynamic_cast<const HookProbe*>(thread.probe.get()); }

  HookProbe(unsigned mask, int64_t period) : mask(mask), period(period), countdown_(period) {}

  bool wants(HookEvent event) const { return (mask & mask_of(event)) != 0; }
  std::optional<Transfer> transfer() const { return transfer_; }

  Result<void> on_call(Thread& thread, Transfer arguments) final;
  Result<void> on_return(Thread& thread, Transfer results) final;
  Result<void> on_instruction(Thread& thread, const Code& code, uint32_t index, uint32_t previous) final;
  Result<void> on_work_done(Thread& thread) final;

  // For a new coroutine. A host's hook passes to it, or a script could escape its limit. A script's own does not.
  virtual void pass_to(Thread& /*coroutine*/) const {}

  const unsigned mask;
  const int64_t period;

 private:
  virtual Result<void> report(Thread& thread, HookEvent event, std::optional<int> line) = 0;
  Result<void> report_transfer(Thread& thread, HookEvent event, Transfer values);

  int64_t countdown_;
  int64_t counted_exactly_ = 0;
  std::optional<Transfer> transfer_;
};

Result<void> call_script_hook(Thread& thread, HookEvent event, std::optional<int> line);  // That of debug.sethook.

}  // namespace weft::lua
