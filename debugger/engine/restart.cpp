#include "debugger/engine/restart.h"

#include <fmt/core.h>

#include "vm/bytecode/liveness.h"
#include "vm/stack/call.h"

namespace weft::debugger {
namespace {

// Finds what keeps the frames above `target` from being dropped. A built-in is no obstacle unless it would catch the
// unwinding as an error.
std::optional<Refusal> find_obstacle(Thread& thread, const void* target, const Catcher* catcher) {
  for (StackWalker walker(thread); !walker.done() && walker.frame().address() >= target; walker.advance()) {
    const Frame& frame = walker.frame();
    std::string_view name = frame.name().empty() ? "the runtime" : frame.name();
    if (frame.kind() == FrameKind::Foreign) return Refusal{fmt::format("the C function {} is in the way", name)};
    if (frame.address() > target && frame.reason() != CallReason::Ordinary)
      return Refusal{"a finalizer or a hook is in the way"};
    for (; catcher != nullptr && !frame.is_above(catcher->frame); catcher = catcher->previous) {
      if (frame.code() != nullptr || !language_of(thread, frame).inspector().can_be_dropped(name))
        return Refusal{fmt::format("native code in {} is in the way, and cannot be left halfway", name)};
    }
  }
  return std::nullopt;
}

Expected<std::vector<Value>> present_arguments(Frame& frame) {
  Code& code = *frame.code();
  const Inspector& inspector = inspector_of(code);
  Refusal lost{"it began before the debugger came, and has not kept its arguments"};
  if (!inspector.can_restart_from_parameters(frame)) return lost;
  std::vector<Value> arguments;
  for (uint32_t reg = 0; reg < code.description.parameter_count; reg++) {
    bool is_live = code.liveness().is_live(frame.instruction().value_or(0), reg);
    std::optional<Value> argument = is_live ? frame.read(reg) : inspector.stand_in_for(reg);
    if (!argument) return lost;
    arguments.push_back(*argument);
  }
  return arguments;
}

}  // namespace

Expected<Restart> plan_restart(Thread& running, FrameHandle handle, const Catcher& own) {
  std::optional<Frame> frame = handle.find();
  if (!frame || frame->code() == nullptr) return Refusal{"it is a built-in's"};
  if (handle.thread != &running) return Refusal{"its coroutine is not the one that is running"};
  if (std::string_view reason = inspector_of(*frame->code()).why_not_restart(*frame->code()); !reason.empty())
    return Refusal{std::string(reason)};
  if (std::optional<Refusal> obstacle = find_obstacle(running, handle.address, own.previous)) return *obstacle;
  if (std::optional<std::vector<Value>> original = frame->original_arguments()) return Restart{handle, *original, true};
  return Restart{handle, EXPECT(present_arguments(*frame))};
}

}  // namespace weft::debugger
