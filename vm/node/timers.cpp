#include "vm/node/timers.h"

#include <uv.h>

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/async_context.h"
#include "vm/node/host.h"

namespace weft::js::node {

using State = Timer::State;

constinit const ObjectClass Timer::kClass = define_class<Timer>("Object");

uint64_t Timers::now() { return uv_hrtime() / 1'000'000; }

void Timers::count(const Timer& timer, int change) {
  if (timer.state != State::Waiting || timer.is_unreferenced) return;
  (timer.is_immediate ? referenced_immediate_count_ : referenced_timeout_count_) += change;
}

void Timers::set_state(Timer& timer, State state) {
  if (timer.state == State::Waiting && !timer.is_immediate) timeouts_.erase(timer.place);
  count(timer, -1);
  timer.state = state;
  count(timer, 1);
}

void Timers::schedule(Timer& timer, uint64_t start) {
  set_state(timer, State::Waiting);
  timer.start = start;
  timer.place = {start + static_cast<uint64_t>(timer.delay), ++last_number_};
  timeouts_.emplace_hint(timeouts_.end(), timer.place, &timer);
  if (timer.id != 0) by_id_[timer.id] = &timer;
}

void Timers::add_immediate(Timer& timer) {
  set_state(timer, State::Waiting);
  immediates_.push_back(&timer);
}

void Timers::end(Timer& timer, State state) {
  set_state(timer, state);
  if (timer.id != 0) by_id_.erase(timer.id);
}

void Timers::set_referenced(Timer& timer, bool is_referenced) {
  count(timer, -1);
  timer.is_unreferenced = !is_referenced;
  count(timer, 1);
}

uint64_t Timers::id_of(Timer& timer) {
  if (timer.id == 0) timer.id = ++last_number_;
  if (timer.state == State::Waiting || timer.state == State::Running) by_id_[timer.id] = &timer;
  return timer.id;
}

Timer* Timers::find(uint64_t id) const {
  auto entry = by_id_.find(id);
  return entry == by_id_.end() ? nullptr : entry->second;
}

// Node takes over a millisecond to reach its loop, so programs have come to count on a timeout of 0 in the main script
// running before an immediate.
void Timers::begin_first_timers() {
  if (has_immediates() && milliseconds_to_next() == 1) uv_sleep(1);
  begin_timers();
}

Timer* Timers::take_timer() {
  if (timeouts_.empty() || timeouts_.begin()->first.first > phase_time_) return nullptr;
  running = timeouts_.begin()->second;
  set_state(*running, State::Running);
  return running;
}

Timer* Timers::take_immediate() {
  while (ready_immediate_count_ > 0) {
    ready_immediate_count_--;
    Timer* timer = immediates_.front();
    immediates_.pop_front();
    if (timer->state != State::Waiting) continue;
    set_state(*timer, State::Done);
    return running = timer;
  }
  return nullptr;
}

std::optional<uint64_t> Timers::milliseconds_to_next() const {
  if (timeouts_.empty()) return std::nullopt;
  uint64_t due = timeouts_.begin()->first.first;
  return due - std::min(due, now());
}

void Timers::list_active(std::vector<std::string_view>& names) const {
  bool counts_running = running && running->state == State::Running && !running->is_unreferenced;
  names.insert(names.end(), referenced_timeout_count_ + counts_running, "Timeout");
  names.insert(names.end(), referenced_immediate_count_, "Immediate");
}

void Timers::visit_roots(gc::RootVisitor& visitor) const {
  visitor.root(timeout_prototype);
  visitor.root(immediate_prototype);
  visitor.root(running);
  for (const auto& [place, timer] : timeouts_) visitor.root(timer);
  for (Timer* timer : immediates_) visitor.root(timer);
}

// An interval goes on even if its callback throws, and its period includes the time that the callback took.
Result<void> run_timer(Thread& thread, Timer& timer) {
  Timers& timers = Host::of(thread).loop.timers;
  uint64_t start = timer.is_immediate ? 0 : Timers::now();
  Value callback = timer.fields[Timer::kCallback].get();
  Result<void> outcome;
  Job job{run_callback, callback, timer.fields[Timer::kArguments].get(), &timer};
  if (is_callable(callback))
    outcome =
        run_in_async_context(thread, timer.fields[Timer::kAsyncContext].get(), [&] { return job.run(thread, job); });
  timers.running = nullptr;
  if (timer.state == State::Cleared) return outcome;
  if (timer.period > 0) {
    timer.delay = timer.period;
    timers.schedule(timer, start);
  } else if (timer.state == State::Running) {
    timers.end(timer, State::Done);
  }
  return outcome;
}

}  // namespace weft::js::node
