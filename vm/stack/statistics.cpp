#include "vm/stack/statistics.h"

#include "vm/stack/runtime.h"

namespace weft {

std::vector<Statistic> gather_statistics(const Runtime& runtime) {
  return gather_statistics(runtime.jit ? runtime.jit->statistics() : JitStatistics{}, runtime.heap.statistics());
}

std::vector<Statistic> gather_statistics(const JitStatistics& jit, const gc::Statistics& heap) {
  auto count = [](uint64_t number) { return Value::integer(static_cast<int64_t>(number)); };
  return {
      {"jit", "baseline_functions", count(jit.baseline_functions)},
      {"jit", "optimized_functions", count(jit.optimized_functions)},
      {"jit", "llvm_functions", count(jit.llvm_functions)},
      {"jit", "osr_entries", count(jit.osr_entries)},
      {"jit", "deopts", count(jit.deopts)},
      {"jit", "invalidations", count(jit.invalidations)},
      {"jit", "compiled_patterns", count(jit.compiled_patterns)},
      {"jit", "compile_ms", Value::floating(jit.compile_ms)},
      {"gc", "epochs", count(heap.epochs)},
      {"gc", "cycle_runs", count(heap.cycle_runs)},
      {"gc", "full_runs", count(heap.full_runs)},
      {"gc", "cycle_collected", count(heap.cycle_collected)},
      {"gc", "roots", count(heap.roots)},
      {"gc", "threshold", count(heap.threshold)},
      {"gc", "total_ms", Value::floating(heap.total_ms)},
      {"gc", "max_pause_ms", Value::floating(heap.max_pause_ms)},
      {"gc", "max_routine_pause_ms", Value::floating(heap.max_routine_pause_ms)},
      {"gc", "peak_bytes", count(heap.peak_bytes)},
      {"gc", "code_bytes", count(heap.code_bytes)},
  };
}

}  // namespace weft
