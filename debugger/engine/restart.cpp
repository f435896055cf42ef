#include "debugger/engine/restart.h"

#include <fmt/core.h>

#include "vm/bytecode/liveness.h"
#include "vm/js/execution/function_info.h"
#include "vm/stack/call.h"

namespace weft::debugger {
namespace {

// Built-ins let the frames go by, unless they would act on an error.
std::optional<Refusal> find_obstacle(Thread& thread, const void* target, const Catcher* catcher) {
  for (StackWalker walker(thread); !walker.done() && walker.frame().address() >= target; walker.advance()) {
    const Frame& frame = walker.frame();
    std::string_view name = frame.name().empty() ? "the runtime" : frame.name();
    if (frame.kind() == FrameKind::Foreign) return Refusal{fmt::format("the C function {} is in the way", name)};
    if (frame.address() > target && frame.reason() != CallReason::Ordinary)
      return Refusal{"a finalizer or a hook is in the way"};
    for (; catcher != nullptr && !frame.is_above(catcher->frame); catcher = catcher->previous) {
      if (frame.code() != nullptr || (name != "pcall" && name != "xpcall"))
        return Refusal{fmt::format("native code in {} is in the way, and cannot be left halfway", name)};
    }
  }
  return std::nullopt;
}

bool is_constructing(Frame& frame) {
  const Code& code = *frame.code();
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    if (code.at(i).opcode == Opcode::JsUnlessNew) return !frame.read(code.at(i).a).is_undefined();
  }
  return false;
}

Expected<std::vector<Value>> present_arguments(Frame& frame) {
  Code& code = *frame.code();
  bool is_javascript = language_of(code) == LanguageId::JavaScript;
  Refusal lost{"it began before the debugger came, and has not kept its arguments"};
  if (is_javascript && is_constructing(frame)) return lost;
  std::vector<Value> arguments;
  for (uint32_t reg = 0; reg < code.description.parameter_count; reg++) {
    bool is_receiver = is_javascript && reg == 0;
    bool is_live = code.liveness().is_live(frame.instruction().value_or(0), reg);
    if (!is_live && !is_receiver) return lost;
    arguments.push_back(is_live ? frame.read(reg) : Value::undefined());
  }
  return arguments;
}

}  // namespace

Expected<Restart> plan_restart(Thread& running, FrameHandle handle, const Catcher& own) {
  std::optional<Frame> frame = handle.find();
  if (!frame || frame->code() == nullptr) return Refusal{"it is a built-in's"};
  if (handle.thread != &running) return Refusal{"its coroutine is not the one that is running"};
  if (language_of(*frame->code()) == LanguageId::JavaScript) {
    const js::compiler::FunctionHeader& header = js::info_of(*frame->code()).header;
    if (header.is_resumable())
      return Refusal{"a generator or an async function may have been suspended since it began"};
  }
  if (std::optional<Refusal> obstacle = find_obstacle(running, handle.address, own.previous)) return *obstacle;
  if (std::optional<std::vector<Value>> original = frame->original_arguments()) return Restart{handle, *original, true};
  return Restart{handle, EXPECT(present_arguments(*frame))};
}

}  // namespace weft::debugger
