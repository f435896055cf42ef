// The timeouts and immediates that are waiting, in the order in which the event loop is to run them.
#pragma once

#include <map>
#include <unordered_map>

#include "vm/js/runtime/realm.h"

namespace weft::js::node {

// What a script knows as a Timeout or an Immediate.
struct Timer : Object {
  enum class State : uint8_t { Waiting, Running, Done, Cleared };
  enum Field : uint8_t { kCallback, kArguments, kAsyncContext };
  using Place = std::pair<uint64_t, uint64_t>;  // The millisecond in which it is due, and a number that breaks ties.

  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) { visitor.slots(fields, std::size(fields)); }

  Slot fields[3];
  Place place;
  double delay;    // In milliseconds.
  double period;   // 0 unless it repeats.
  uint64_t start;  // When the delay began.
  uint64_t id;     // 0 until a script asks for it.
  State state;
  bool is_immediate;
  bool is_unreferenced;
};

class Timers {
 public:
  static uint64_t now();  // In milliseconds.

  void schedule(Timer& timer, uint64_t start);  // Also moves one that is waiting.
  void add_immediate(Timer& timer);
  void end(Timer& timer, Timer::State state);
  void set_referenced(Timer& timer, bool is_referenced);
  uint64_t id_of(Timer& timer);
  Timer* find(uint64_t id) const;

  // A phase takes only what was ready when it began, so that it cannot starve the others.
  void begin_first_timers();
  void begin_timers() { phase_time_ = timeouts_.empty() ? 0 : now(); }
  void begin_immediates() { ready_immediate_count_ = immediates_.size(); }
  Timer* take_timer();  // Null at the end of the phase.
  Timer* take_immediate();

  bool keep_alive() const { return referenced_timeout_count_ > 0 || has_immediates(); }
  // Only referenced immediates keep the loop from sleeping.
  bool has_immediates() const { return referenced_immediate_count_ > 0; }
  std::optional<uint64_t> milliseconds_to_next() const;
  void list_active(std::vector<std::string_view>& names) const;
  void visit_roots(gc::RootVisitor& visitor) const;

  Object* timeout_prototype = nullptr;  // Both are made on first use.
  Object* immediate_prototype = nullptr;
  Timer* running = nullptr;

 private:
  void set_state(Timer& timer, Timer::State state);
  void count(const Timer& timer, int change);

  std::map<Timer::Place, Timer*> timeouts_;
  std::deque<Timer*> immediates_;  // One that is cleared stays until its turn.
  std::unordered_map<uint64_t, Timer*> by_id_;
  uint64_t phase_time_ = 0, last_number_ = 0;
  size_t ready_immediate_count_ = 0, referenced_timeout_count_ = 0, referenced_immediate_count_ = 0;
};

Result<void> run_timer(Thread& thread, Timer& timer);  // For a timer that take_timer or take_immediate has just given.

}  // namespace weft::js::node
