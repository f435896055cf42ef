// When a regular expression is compiled, and who owns its code.
#pragma once

#include <map>

#include "jit/compile_queue.h"

namespace weft::jit {

class Patterns {
 public:
  explicit Patterns(const Options& options) : options_(options) {}

  // Counts the program's latest work. Gives a job, without its `install`, when compiling has come to pay.
  std::shared_ptr<CompileJob> note_work(const std::shared_ptr<js::regexp::Program>& program, bool is_wide);
  // Does nothing if the program has died.
  void install(const std::weak_ptr<js::regexp::Program>& program, bool is_wide, LinkedCode code);

 private:
  struct Record {
    int64_t work = 0, reports = 0;
    bool is_requested = false;
    std::weak_ptr<CompileJob> job;
    LinkedCode code;
  };

  void forget_the_dead();

  const Options& options_;
  std::map<std::weak_ptr<js::regexp::Program>, std::array<Record, 2>, std::owner_less<>> records_;
  size_t count_after_forgetting_ = 0;
};

}  // namespace weft::jit
