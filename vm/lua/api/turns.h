// Calls that do not nest. A host may let go of its lock inside a C function, or leave it for a fiber of its own, and
// meanwhile make a call on another of the state's threads. Either call may then be the first to go on.
//
// So a call from outside, on a thread that is not the current one, gets a chain of threads to itself, with its own
// root. The runtime knows only the chain whose turn it is. Each other chain is parked until its C code next uses the
// API.
#pragma once

#include <vector>

#include "vm/stack/runtime.h"

namespace weft::lua::api {

class Turns {
 public:
  explicit Turns(Runtime& runtime) : runtime_(runtime) {}

  // Lasts as long as a call on the thread `named`. No error may jump past it.
  class Call {
   public:
    Call(Turns& turns, const Thread& named);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    Turns& turns_;
    Thread* own_root_ = nullptr;
  };

  // Makes the thread whose stack the caller is on the current one. False if it is on none.
  bool give_to_caller();
  bool has_parked() const { return !parked_.empty(); }
  void visit_roots(gc::RootVisitor& visitor) const;

 private:
  struct Chain {
    Thread *root, *current;
  };

  void exchange_with(Chain& chain);
  Thread* begin_chain();  // Gives its root.
  void end_chain(Thread& root);

  Runtime& runtime_;
  std::vector<Chain> parked_;
  Thread* spare_root_ = nullptr;
};

}  // namespace weft::lua::api
