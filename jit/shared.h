// What the JITs of all runtimes have in common. Each part guards itself.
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

  ForkSafeMutex mutex;  // For these two.
  JitStatistics totals;
  // Of the runtimes that have ended, by their first lines, since many may have run the same code.
  std::map<std::string, std::string> explanations;

  // Two, so that a quick job never waits for a slow one. Last, so that a fork waits for them before it takes any lock.
  CompileQueue quick_queue, llvm_queue;
};

}  // namespace weft::jit
