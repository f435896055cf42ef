// When a Routine is compiled, and who owns its code.
#pragma once

#include <map>

#include "gc/charge.h"
#include "jit/compile_queue.h"
#include "vm/stack/routine.h"

namespace weft::jit {

class Routines {
 public:
  explicit Routines(gc::Heap& heap) : heap_(heap) {}

  static size_t size_in_nodes(const Routine& routine);  // The size of a graph that would take LLVM as long.

  // Counts the routine's latest work. Returns a job once compiling would pay, or sooner if `is_eager`, and otherwise
  // null. The caller must set the job's `install`.
  std::shared_ptr<CompileJob> note_work(const std::shared_ptr<Routine>& routine, bool is_eager);
  void install(Routine& routine, LinkedCode code);
  void forget_the_dead();

 private:
  struct Record {
    std::weak_ptr<Routine> routine;
    int64_t work = 0, reports = 0;
    bool is_requested = false;
    std::weak_ptr<CompileJob> job;
    LinkedCode code;
    gc::Charge charge;
  };

  gc::Heap& heap_;
  std::map<const Routine*, Record> records_;
  size_t count_after_forgetting_ = 0;
};

}  // namespace weft::jit
