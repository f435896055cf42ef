// What the JITs of all runtimes share. Each part does its own locking.
#pragma once

#include <map>

#include "jit/compile_queue.h"
#include "jit/explain/report.h"
#include "jit/function_filter.h"
#include "jit/orc/linker.h"
#include "jit/perf_map.h"

namespace weft::jit {

struct Shared {
  explicit Shared(const Options& options) : options(options), quick_queue(options), llvm_queue(options) {}

  // Adds to one of a runtime's figures, and to the process's.
  template <class Figure>
  void count(JitStatistics& own, Figure JitStatistics::* figure, std::type_identity_t<Figure> amount = 1) {
    own.*figure += amount;
    std::lock_guard lock(mutex);
    totals.*figure += amount;
  }

  const Options& options;
  Linker linker;
  FunctionFilter filter;
  PerfMap perf_map;

  ForkSafeMutex mutex;  // Guards the two members below.
  JitStatistics totals;
  // The --explain findings of runtimes that have ended. They are keyed by their first line, so that runtimes which ran
  // the same code are reported once.
  std::map<std::string, std::string> explanations;

  // There are two queues so that a quick job never waits for a slow one. They are declared last, so that a fork waits
  // for them before it takes any other lock.
  CompileQueue quick_queue, llvm_queue;
};

}  // namespace weft::jit
