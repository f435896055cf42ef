#include "debugger/engine/debugger.h"

#include <algorithm>

#include "debugger/engine/catching.h"
#include "vm/stack/call.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

bool has_debugger_statement(const Code& code) {
  return std::ranges::count(code.description.statements, StatementStart::kBreakpoint, &StatementStart::kind) != 0;
}

}  // namespace

void Debugger::attach(Thread& thread) {
  runtime_ = thread.runtime;
  attach_debug_probe(*runtime_, this);
  // A function with a `debugger` statement may be running already, so its traps cannot wait for its next entry.
  for (Code* code = runtime_->first_code; code != nullptr; code = code->next) {
    if (has_debugger_statement(*code)) breakpoints_.changed.insert(code);
  }
  if (std::exchange(is_entry_wanted_, false)) stop_at_first_statement();
  update_traps();
}

void Debugger::detach() {
  step_.reset();
  wants_every_poll = is_pause_wanted_ = is_entry_wanted_ = has_reported_error_ = false;
  reported_error_ = {};
  stops_at_errors = {};
  if (stop_ != nullptr) stop_->step.reset();
  if (Runtime* runtime = std::exchange(runtime_, nullptr)) {
    for (Code* code = runtime->first_code; code != nullptr; code = code->next) set_traps(*runtime, *code, nullptr);
    attach_debug_probe(*runtime, nullptr);
  }
  breakpoints_.clear();
  watches_.clear();
  offers_.clear();
  kept.clear();
}

// The body gets a built-in's frame, and nothing that it does escapes as an error or reaches a script's hook.
void Debugger::work(Thread& thread, const std::function<void()>& body) {
  Runtime& runtime = *thread.runtime;
  is_busy_ = true;
  bool was_in_probe = std::exchange(thread.in_probe, true);
  Value pending_error = thread.error;
  {
    Catcher catcher(thread);
    if (stop_ != nullptr) stop_->catcher = &catcher;
    (void)call_native(thread, [&](Thread&) {
      thread.push(pending_error);
      body();
      update_traps();
    });
  }
  thread.error = pending_error;
  thread.in_probe = was_in_probe;
  is_busy_ = false;
  std::exchange(has_missed_poll_, false) ? runtime.call_tools() : runtime.arm_poll(thread);
}

std::vector<const Breakpoint*> Debugger::set_breakpoints(const SourceKey& source,
                                                         std::span<const NumberedRequest> requests) {
  auto result = breakpoints_.replace(runtime_ != nullptr ? runtime_->current_thread : nullptr, source, requests);
  update_traps();
  return result;
}

int Debugger::offer(WatchTarget target) {
  offers_.push_back(std::move(target));
  return static_cast<int>(offers_.size());
}

std::vector<bool> Debugger::set_watches(std::span<const std::pair<int, int>> ids_and_offers) {
  auto note_concerned = [&] {
    for (Code* code = runtime_ != nullptr ? runtime_->first_code : nullptr; code != nullptr; code = code->next)
      if (watches_.concerns(*code)) breakpoints_.changed.insert(code);
  };
  note_concerned();
  watches_.clear();
  std::vector<bool> are_known;
  for (auto [id, offer] : ids_and_offers) {
    are_known.push_back(offer > 0 && offer <= std::ssize(offers_));
    if (are_known.back()) watches_.add(*runtime_, id, offers_[offer - 1]);
  }
  note_concerned();
  update_traps();
  return are_known;
}

void Debugger::check_watches(Thread& thread, Frame& frame, StopCause& cause) {
  Watches::Verdict verdict = watches_.check(thread, frame);
  if (!verdict.log.empty()) front_end_.on_log(verdict.log);
  if (verdict.changed.empty()) return;
  cause.reason = "data breakpoint";
  cause.text += (cause.text.empty() ? "" : "; ") + verdict.text;
  std::ranges::copy(verdict.changed, std::back_inserter(cause.breakpoints));
}

void Debugger::pause() {
  is_pause_wanted_ = stop_ == nullptr;
  has_missed_poll_ = true;
}

void Debugger::join_pause() {
  bool is_pausing = step_ && step_reason_ == "pause";
  is_pause_wanted_ = runtime_ != nullptr && !is_pausing;
}

void Debugger::stop_at_first_statement() {
  is_entry_wanted_ = runtime_ == nullptr;
  if (runtime_ != nullptr) replace_step(Step(Step::Kind::Into, {}, *runtime_->current_thread, std::nullopt), "entry");
}

void Debugger::count_pause_as_entry() {
  if (std::exchange(is_pause_wanted_, false)) stop_at_first_statement();
}

void Debugger::replace_step(std::optional<Step> step, std::string_view reason) {
  if (step_) std::ranges::copy(step_->codes(), std::inserter(breakpoints_.changed, breakpoints_.changed.end()));
  step_ = std::move(step);
  step_reason_ = reason;
  update_traps();
}

void Debugger::update_traps() {
  if (runtime_ == nullptr) return;
  if (step_) breakpoints_.changed.merge(std::exchange(step_->changed, {}));
  for (Code* code : std::exchange(breakpoints_.changed, {})) {
    auto traps = std::make_unique<Traps>(Traps{.is_set = std::vector<bool>(code->instruction_count)});
    for (const StatementStart& statement : code->description.statements) {
      if (statement.kind == StatementStart::kBreakpoint) traps->is_set[statement.instruction] = true;
    }
    if (step_) step_->add_traps(*code, *traps);
    watches_.add_traps(*code, *traps);
    breakpoints_.add_traps(*code, *traps);
    set_traps(*runtime_, *code, std::ranges::count(traps->is_set, true) != 0 ? std::move(traps) : nullptr);
  }
  wants_every_poll = step_ && step_->wants_every_poll();
  runtime_->arm_poll(*runtime_->current_thread);
}

Result<void> Debugger::stop(Thread& thread, StopCause cause) {
  Stop held(thread, std::move(cause), last_id_);
  stop_ = &held;
  is_pause_wanted_ = false;
  replace_step(std::nullopt, "");
  auto tell_profiler = [&](bool begins) {
    if (ProfileProbe* probe = thread.runtime->profile_probe) probe->on_hold(begins);
  };
  tell_profiler(true);
  work(thread, [&] { front_end_.on_stop(held); });
  tell_profiler(false);
  stop_ = nullptr;
  std::optional<Frame> restarted = held.restart ? held.restart->frame.find() : std::nullopt;
  if (!restarted || !held.restart) {
    replace_step(std::move(held.step), "step");
    return {};
  }
  has_reported_error_ = false;
  Thrown thrown = restarted->restart(held.restart->arguments);
  replace_step(Step(Step::Kind::Into, {}, thread, restarted), "restart");
  return thrown;
}

// The instruction after a call may begin the next statement. It is then two places to stop at, one after the other.
Result<void> Debugger::on_trap(Thread& thread, Code& code, uint32_t index) {
  if (is_busy_) return {};
  Frame frame = StackWalker(thread).frame();
  if (std::optional<Step::Return> returned = step_ ? step_->find_return(thread, frame) : std::nullopt) {
    StopCause cause{.reason = step_reason_, .call = returned->call};
    for (uint32_t reg : returned->results)
      cause.results.emplace_back(reg, inspector_of(*frame.code()).read_result(frame, returned->call, reg));
    TRY(stop(thread, std::move(cause)));
  }
  StopCause cause{.reason = step_ && step_->has_arrived(thread, frame) ? step_reason_ : ""};
  if (breakpoints_.has_site(code, index)) {
    work(thread, [&] {
      Breakpoints::Verdict verdict = breakpoints_.check(thread, {&thread, frame.address()}, code, index);
      if (!verdict.log.empty()) front_end_.on_log(verdict.log);
      cause.text = std::move(verdict.error);
      cause.breakpoints = std::move(verdict.stopping);
    });
  }
  const StatementStart* statement = runtime_ != nullptr ? statement_at(code, index) : nullptr;
  if (!cause.breakpoints.empty() || (statement != nullptr && statement->kind == StatementStart::kBreakpoint))
    cause.reason = "breakpoint";
  if (!watches_.is_empty()) check_watches(thread, frame, cause);
  if (!cause.reason.empty()) TRY(stop(thread, std::move(cause)));
  if (step_) step_->go_on(thread, frame);
  update_traps();
  return {};
}

void Debugger::examine(Thread& thread, Code& code) {
  code.is_known_to_debugger = true;
  front_end_.on_code(*this, code);
  if (has_debugger_statement(code) || watches_.concerns(code)) breakpoints_.changed.insert(&code);
  if (!breakpoints_.may_concern(code)) return;
  Catcher catcher(thread);
  bool was_busy = std::exchange(is_busy_, true);
  for (const Breakpoint* breakpoint : breakpoints_.bind_in(thread, code)) front_end_.on_change(*breakpoint);
  is_busy_ = was_busy;
}

// A script frame is paused by a trap and not at this poll, so that resuming does not stop at the same place again.
Result<void> Debugger::begin_pause(Thread& thread) {
  is_pause_wanted_ = false;
  Frame frame = StackWalker(thread).frame();
  std::optional<uint32_t> index = frame.instruction();
  if (!index) return stop(thread, {.reason = "pause"});
  const std::vector<StatementStart>& statements = frame.code()->description.statements;
  bool is_in_prologue = !statements.empty() && *index < statements.front().instruction;
  replace_step(Step(is_in_prologue ? Step::Kind::Into : Step::Kind::Pause, {}, thread, frame), "pause");
  return {};
}

Result<void> Debugger::on_poll(Thread& thread) {
  if (StackWalker walker(thread); !walker.done()) {
    if (Code* code = walker.frame().code(); code != nullptr && !code->is_known_to_debugger) examine(thread, *code);
  }
  if (is_busy_) {
    has_missed_poll_ = true;
    bool is_evaluating = StackWalker(thread).frame().code() != nullptr || (stop_ != nullptr && stop_->is_evaluating);
    if (!is_evaluating || !front_end_.wants_interrupt()) return {};
    return thread.language().inspector().raise_error(thread, "interrupted");
  }
  if (StackWalker walker(thread); watches_.has_news() && !walker.done()) {
    StopCause cause;
    check_watches(thread, walker.frame(), cause);
    if (!cause.reason.empty()) return stop(thread, std::move(cause));
  }
  if (step_) step_->on_poll(thread);
  update_traps();
  return is_pause_wanted_ ? begin_pause(thread) : Result<void>();
}

// Whether this throw only passes on an error that has already stopped the program, as `finally` and `await` do.
bool Debugger::is_passing_on(Thread& thread, Value error) const {
  if (!has_reported_error_) return false;
  using Thrower = Inspector::Thrower;
  Thrower thrower = find_thrower(thread);
  if (thrower != Thrower::Runtime) return thrower == Thrower::Coroutine;
  bool is_in_script = StackWalker(thread).frame().code() != nullptr;
  return (error.is_identical(reported_error_) && (error.is_instance() || thread.language().traits.has_handlers)) ||
         (was_uncaught_ && !is_in_script);
}

Result<void> Debugger::on_throw(Thread& thread, Value error) {
  if (is_busy_) return {};
  if (step_) step_->on_throw(thread);
  update_traps();
  if (is_passing_on(thread, error)) return {};
  bool is_caught = will_be_caught(thread);
  has_reported_error_ = is_caught ? stops_at_errors.caught : stops_at_errors.uncaught;
  reported_error_ = has_reported_error_ ? error : Value::nil();
  was_uncaught_ = !is_caught;
  if (!has_reported_error_) return {};
  const Language& language = thread.language();
  return stop(thread, {.reason = "exception",
                       .text = inspection::describe_error(thread, error, language),
                       .error = error,
                       .error_language = &language,
                       .is_caught = is_caught});
}

void Debugger::on_switch(Thread& thread) {
  if (is_busy_ || !step_) return;
  step_->on_switch(thread);
  update_traps();
}

void Debugger::visit_roots(gc::RootVisitor& visitor) {
  visit_root(visitor, reported_error_);
  breakpoints_.visit_roots(visitor);
  watches_.visit_roots(visitor);
  for (const auto& [id, each] : kept) visit_root(visitor, each.value);
  for (const WatchTarget& target : offers_) target.visit_roots(visitor);
  if (step_) step_->visit_roots(visitor);
  if (stop_ != nullptr) stop_->visit_roots(visitor);
}

}  // namespace weft::debugger
