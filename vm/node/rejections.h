// Promises that were rejected with no handler. lib/internal/process/rejections.js says what becomes of them.
#pragma once

#include <unordered_set>

#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/promise.h"

namespace weft::js::node {

class Rejections {
 public:
  void track(Thread& thread, Promise& promise);  // When it is rejected, and again if it is handled after that.
  Result<void> report(Thread& thread);
  bool is_empty() const { return unhandled_.empty() && handled_late_.empty(); }

  // Throws the reason of an unhandled rejection. Whoever catches an error asks take_reason whether it came from here.
  Thrown throw_reason(Thread& thread, Value reason) { return throw_value(thread, last_reason_ = reason); }
  bool take_reason(Value error) { return std::exchange(last_reason_, Value()).is_identical(error); }

  void visit_roots(gc::RootVisitor& visitor) const;

 private:
  struct Unhandled {
    Promise* promise;
    Value async_context;  // The context in which it was rejected.
  };

  std::deque<Unhandled> unhandled_;
  std::deque<Promise*> handled_late_;
  std::unordered_set<Promise*> unreported_;  // The promises of `unhandled_`, for fast lookup.
  Value last_reason_;                        // It is no root: only compare its bits.
};

}  // namespace weft::js::node
