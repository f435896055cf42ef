// The limit on the heap's size. Nothing is freed between polls, so the limit cannot be exact: passing it asks for a
// full collection, and the heap has overflowed only if that leaves too much.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

namespace weft::gc {

class Quota {
 public:
  explicit Quota(size_t limit) : limit_(limit), next_check_(limit) {}

  // Any of what is in use may be garbage, so a request is refused only if even that could not excuse it.
  bool could_fit(size_t request, size_t heap_bytes) const {
    return request <= limit_ && (heap_bytes + outside_bytes + request) / 2 <= limit_;
  }
  // Code that grows what is there already often has no way to fail. It gets its memory, and the next poll the error.
  bool allows_growth(size_t request, size_t heap_bytes) const {
    return request / kMaxOverdraft <= heap_bytes && (heap_bytes + outside_bytes + request) / kMaxOverdraft <= limit_;
  }
  bool wants_check(size_t heap_bytes) const { return heap_bytes + outside_bytes > next_check_; }

  // The margin spares a nearly full heap from collecting all the time, and gives an error's handler room to run.
  void after_full_run(size_t heap_bytes) {
    size_t live = heap_bytes + outside_bytes;
    bool is_first = !was_over_limit_;
    bool is_known = std::exchange(has_refused_, false) && is_first;
    was_over_limit_ = live > limit_;
    has_overflowed_ = was_over_limit_ && !is_known;
    bool has_margin = is_first || live / 5 * 4 < limit_;
    next_check_ = std::max(limit_, live + (has_margin ? limit_ / 16 : 0));
  }
  void note_refusal() { has_refused_ = true; }  // The program has its error, so the next run need not give another.
  bool take_overflow() { return std::exchange(has_overflowed_, false); }

  size_t outside_bytes = 0;

 private:
  static constexpr size_t kMaxOverdraft = 5;

  size_t limit_;
  size_t next_check_;
  bool has_overflowed_ = false;
  bool has_refused_ = false;
  bool was_over_limit_ = false;
};

}  // namespace weft::gc
