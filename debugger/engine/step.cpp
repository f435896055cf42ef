#include "debugger/engine/step.h"

#include <fnmatch.h>

#include <algorithm>

#include "debugger/engine/places.h"

namespace weft::debugger {
namespace {

bool is_in(const std::string& pattern, const Code& code) {
  const Source& source = *code.description.source;
  std::string path = source.name.starts_with('@') ? source.name.substr(1) : source.name;
  // A path may be relative, and begin with the folder that the pattern looks for.
  return fnmatch(pattern.c_str(), path.c_str(), 0) == 0 || fnmatch(pattern.c_str(), ('/' + path).c_str(), 0) == 0;
}

bool leaves_frame(Opcode opcode) { return info(opcode).leaves_frame; }

std::vector<uint32_t> results_of(Frame& frame, const Code& code, uint32_t call_index) {
  Instruction call = code.at(call_index);
  if (call.opcode == Opcode::CallMany) {
    uint32_t count = call.c == kOpen ? frame.open_count() : call.c;
    std::vector<uint32_t> registers;
    for (uint32_t i = 0; i < count; i++) registers.push_back(call.a + i);
    if (call.c == 0 && !frame.read_result(call.a).is_nil()) registers.push_back(call.a);
    return registers;
  }
  const OpcodeInfo& opcode = info(call.opcode);
  bool is_call = opcode.feedback == FeedbackKind::Call && !opcode.leaves_frame;
  bool has_result = (is_call || opcode.a == Operand::Def) && opcode.x != Operand::Target;
  return has_result ? std::vector<uint32_t>{call.a} : std::vector<uint32_t>{};
}

}  // namespace

Step::Step(Kind kind, Manner manner, Thread& thread, std::optional<Frame> frame)
    : kind_(frame ? kind : Kind::Into), manner_(std::move(manner)), frame_{&thread} {
  if (!frame) return;
  std::erase_if(manner_.skipped_files, [&](const std::string& pattern) { return is_in(pattern, *frame->code()); });
  follow(thread, *frame);
  manner_.first_line = 0;
}

bool Step::skips(const Code& code) const {
  if (code.description.statements.empty() && inspector_of(code).is_hosts_own(code)) return true;  // It has no text.
  return std::ranges::any_of(manner_.skipped_files, [&](const std::string& pattern) { return is_in(pattern, code); });
}

void Step::follow(Thread& thread, const Frame& frame) {
  frame_ = {&thread, frame.address()};
  callers_.clear();
  arm(*frame.code(), kind_ == Kind::Pause ? Reach::Everything : kind_ == Kind::Out ? Reach::Exits : Reach::Statements);
}

void Step::arm(Code& code, Reach reach) {
  auto [entry, is_new] = armed_.try_emplace(&code);
  Armed& armed = entry->second;
  if (!is_new && armed.reach >= reach) return;
  armed.reach = reach;
  std::vector<StatementStart> starts = manner_.stops_within_lines ? code.description.statements : line_starts(code);
  std::erase_if(starts, [&](const StatementStart& start) { return start.line < manner_.first_line; });
  int nearest = starts.empty() ? 0 : std::ranges::min(starts, {}, &StatementStart::line).line;
  for (const StatementStart& start : starts)
    if (manner_.first_line == 0 || !manner_.wants_line || start.line == nearest)
      armed.statements.insert(start.instruction);
  changed.insert(&code);
}

void Step::arm_callers() {
  if (!callers_.empty()) return;
  for (StackWalker walker(*frame_.thread); !walker.done(); walker.advance()) {
    const Frame& frame = walker.frame();
    std::optional<uint32_t> index = frame.instruction();
    if (!index || frame.address() >= frame_.address) continue;
    if (skips(*frame.code())) {
      // It may call back before it returns.
      if (callers_.empty() && kind_ == Kind::Over) kind_ = Kind::Into;
      continue;
    }
    callers_[frame.address()] = *index;
    arm(*frame.code(), Reach::Everything);
  }
}

// A suspension is followed by a return, and then by the place where it resumes.
bool Step::is_resuming(Frame& frame, uint32_t index) const {
  if (index < 2) return false;
  Instruction suspend = frame.code()->at(index - 2);
  return info(suspend.opcode).suspends && frame.read_result(suspend.b).is_identical(awaited_);
}

std::optional<Step::Return> Step::find_return(Thread& thread, Frame& frame) const {
  auto caller = callers_.find(frame.address());
  if (&thread != frame_.thread || !awaited_.is_nil() || caller == callers_.end()) return std::nullopt;
  const Code& code = *frame.code();
  bool has_thrown = std::ranges::count(code.description.handlers, frame.instruction(), &Handler::target) != 0;
  if (has_thrown || frame.instruction() != caller->second + 1) return std::nullopt;
  return Return{caller->second, results_of(frame, code, caller->second)};
}

bool Step::has_arrived(Thread& thread, Frame& frame) {
  auto armed = armed_.find(frame.code());
  uint32_t index = frame.instruction().value_or(0);
  if (armed == armed_.end()) return false;
  if (kind_ == Kind::Pause) return true;
  if (!awaited_.is_nil()) {
    if (!is_resuming(frame, index)) return false;
    awaited_ = {};
    follow(thread, frame);
  }
  if (&thread != frame_.thread) return false;
  if (callers_.contains(frame.address())) return true;
  bool is_in_reach = kind_ == Kind::Into || frame.address() < frame_.address ||
                     (kind_ == Kind::Over && frame.address() == frame_.address);
  return is_in_reach && armed->second.statements.contains(index);
}

void Step::go_on(Thread& thread, Frame& frame) {
  if (!awaited_.is_nil() || &thread != frame_.thread || frame.address() != frame_.address) return;
  Instruction instruction = frame.code()->at(frame.instruction().value_or(0));
  if (info(instruction.opcode).suspends) {
    using enum Inspector::Suspending;
    Inspector::Suspending reason = inspector_of(*frame.code()).why_it_suspends(instruction);
    if (reason == AtStart || (reason == ToYield && kind_ != Kind::Over)) return;
    awaited_ = frame.read_result(instruction.b);
    if (kind_ == Kind::Into) kind_ = Kind::Over;
  } else if (leaves_frame(instruction.opcode)) {
    arm_callers();
    // A tail call's callee takes this frame's address, but is deeper in the program's eyes.
    if (instruction.opcode == Opcode::TailCall && kind_ == Kind::Over) kind_ = Kind::Out;
    if (instruction.opcode != Opcode::TailCall && callers_.empty()) kind_ = Kind::Into;
  }
}

void Step::on_poll(Thread& thread) {
  StackWalker walker(thread);
  const Code* code = kind_ == Kind::Into && !walker.done() ? walker.frame().code() : nullptr;
  if (code != nullptr && !skips(*code)) follow(thread, walker.frame());
}

void Step::on_throw(Thread& thread) {
  if (&thread == frame_.thread && awaited_.is_nil()) arm_callers();
}

void Step::on_switch(Thread& thread) {
  Thread::Status status = frame_.thread->status;
  bool has_ended = awaited_.is_nil() && (status == Thread::Status::Finished || status == Thread::Status::Failed);
  if (kind_ != Kind::Into && !has_ended) return;
  kind_ = Kind::Into;
  frame_ = {&thread};
  if (std::optional<Frame> frame = top_script_frame(thread); frame && !skips(*frame->code())) {
    follow(thread, *frame);
    arm_callers();  // It may be waiting in a tail call.
  }
}

void Step::add_traps(Code& code, Traps& traps) const {
  auto found = armed_.find(&code);
  if (found == armed_.end()) return;
  const Armed& armed = found->second;
  traps.are_for_a_step = armed.reach != Reach::Exits;
  for (uint32_t i = 1; i < code.instruction_count; i++) {
    Instruction instruction = code.at(i);
    if (info(instruction.opcode).suspends) traps.is_set[i] = traps.is_set[i + instruction.x] = true;
    bool is_stop =
        armed.reach == Reach::Everything || (armed.reach == Reach::Statements && armed.statements.contains(i));
    if (is_stop || leaves_frame(instruction.opcode)) traps.is_set[i] = true;
  }
}

std::vector<Code*> Step::codes() const {
  std::vector<Code*> codes;
  for (const auto& [code, armed] : armed_) codes.push_back(code);
  return codes;
}

void Step::visit_roots(gc::RootVisitor& visitor) const {
  visitor.root(frame_.thread);
  visit_root(visitor, awaited_);
  for (const auto& [code, armed] : armed_) visitor.root(code->owner);
}

}  // namespace weft::debugger
