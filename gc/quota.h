// The limit on the heap's size. Nothing is freed between polls, so the limit cannot be exact: passing it asks for a
// full collection, and the heap has overflowed only if that leaves too much.
//
// Every `used` here is the bytes of the heap and of all that is charged to it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace weft::gc {

class Quota {
 public:
  explicit Quota(size_t limit, size_t ceiling = SIZE_MAX) : limit_(limit), ceiling_(ceiling), next_check_(limit) {}

  // The rest of the process needs some of what it is allowed, and the heap needs room to pass its limit for a moment.
  static Quota for_process(size_t bytes) {
    constexpr size_t kForTheRest = 32 << 20;
    size_t ceiling = bytes - std::min(bytes / 2, kForTheRest + bytes / 8);
    return Quota(ceiling - ceiling / 5, ceiling);
  }

  size_t limit() const { return limit_; }
  void move_limit(size_t limit) {
    next_check_ = was_over_limit_ ? std::max(next_check_, limit) : limit;
    limit_ = limit;
  }

  // The largest request that may be granted. What is in use may be garbage, so the heap may reach twice its limit
  // before a request is refused.
  size_t room(size_t used) const {
    size_t most = std::min(limit_ > SIZE_MAX / 2 ? SIZE_MAX : std::max(2 * limit_, room_for_handler_), ceiling_);
    return std::min(limit_, most - std::min(most, used));
  }
  // Code that grows an existing object often has no way to fail. So it may overdraw the limit, and the script gets the
  // error at the next poll.
  bool allows_growth(size_t request, size_t used) const {
    return request / kMaxOverdraft <= used && (used + request) / kMaxOverdraft <= limit_ && used + request <= ceiling_;
  }
  bool wants_check(size_t used) const { return used > next_check_; }

  // Decides whether the heap has overflowed, and when to check next. The margin spares a nearly full heap from
  // collecting all the time, and gives an error's handler room to run.
  void after_full_run(size_t live) {
    bool is_first = !was_over_limit_;
    bool is_known = std::exchange(has_refused_, false) && is_first;
    was_over_limit_ = live > limit_;
    has_overflowed_ = was_over_limit_ && !is_known;
    bool has_margin = is_first || live / 5 * 4 < limit_;
    next_check_ = std::max(limit_, live + (has_margin ? limit_ / 16 : 0));
    if (is_first) room_for_handler_ = was_over_limit_ ? live + limit_ / 2 : 0;
  }
  void note_refusal() { has_refused_ = true; }      // The program has its error, so the next run need not give another.
  void note_overflow() { has_overflowed_ = true; }  // Within the limit, but the system has no more.
  bool take_overflow() { return std::exchange(has_overflowed_, false); }

 private:
  static constexpr size_t kMaxOverdraft = 5;

  size_t limit_;
  size_t ceiling_;  // Never passed, not even for a moment.
  size_t next_check_;
  size_t room_for_handler_ = 0;  // Leaves an error's handler room, however far past its limit the heap has gone.
  bool has_overflowed_ = false;
  bool has_refused_ = false;
  bool was_over_limit_ = false;
};

}  // namespace weft::gc
