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

  // An error that is thrown for want of a handler is known by that until it is caught.
  Thrown throw_reason(Thread& thread, Value reason) { return throw_value(thread, last_reason_ = reason); }
  bool take_reason(Value error) { return std::exchange(last_reason_, Value()).is_identical(error); }

  void visit_roots(gc::RootVisitor& visitor) const;

 private:
  struct Unhandled {
    Promise* promise;
    Value async_context;  // In which it was rejected.
  };

  std::deque<Unhandled> unhandled_;
  std::deque<Promise*> handled_late_;
  std::unordered_set<Promise*> unreported_;  // The same as `unhandled_`, to be searched.
  Value last_reason_;                        // Only its bits are of use.
};

}  // namespace weft::js::node
