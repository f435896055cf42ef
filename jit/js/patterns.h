// When a regular expression is compiled, and who owns its code.
#pragma once

#include <map>

#include "gc/charge.h"
#include "jit/compile_queue.h"

namespace weft::jit {

class Patterns {
 public:
  explicit Patterns(gc::Heap& heap) : heap_(heap) {}

  static size_t size_in_nodes(const js::regexp::Program& program);  // Of a graph that LLVM would take as long for.

  // Counts the program's latest work. Gives a job, without its `install`, when compiling has come to pay, or sooner
  // if it is eager.
  std::shared_ptr<CompileJob> note_work(const std::shared_ptr<js::regexp::Program>& program, bool is_wide,
                                        bool is_eager);
  // Does nothing if the program has died.
  void install(const std::weak_ptr<js::regexp::Program>& program, bool is_wide, LinkedCode code);
  void forget_the_dead();

 private:
  struct Record {
    int64_t work = 0, reports = 0;
    bool is_requested = false;
    std::weak_ptr<CompileJob> job;
    LinkedCode code;
    gc::Charge charge;
  };

  gc::Heap& heap_;
  std::map<std::weak_ptr<js::regexp::Program>, std::array<Record, 2>, std::owner_less<>> records_;
  size_t count_after_forgetting_ = 0;
};

}  // namespace weft::jit
