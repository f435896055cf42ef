#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

class CoverageProbe;

enum class Tier : uint8_t { Interpreter, Baseline, Optimized };
// What makes optimized code of a graph. Usually the quick back end does, and then LLVM if the code stays hot.
enum class BackEnds : uint8_t { Both, Quick, Llvm };

struct Options {
  Tier highest_tier = Tier::Optimized;
  BackEnds back_ends = BackEnds::Both;
  bool stress_jit = false, stress_deopt = false, stress_gc = false;
  bool dump_bytecode = false, dump_graph = false, dump_passes = false, dump_llvm = false, dump_asm = false;
  bool verify = false;
  bool may_catch_faults = false;  // Optimized code may leave bounds to the processor: see faults.h.
  bool test_hooks = false;
  bool writes_perf_map = false;
  bool explains = false;                // The compilers keep notes for --explain.
  bool keeps_scopes = false;            // Closures keep every variable around them, for a debugger.
  const char* compile_only = nullptr;   // A file that lists the only functions to compile.
  const char* compiled_list = nullptr;  // A file to list them in as they are compiled.
  uint64_t random_seed = 0;             // 0 is a different one for each run.
  uint32_t forced_exit_rarity = 61;     // With `stress_deopt`, one in so many of the places that could exit does.
  uint32_t disabled_passes = 0;         // A bit for each row of the optimizer's table of passes.
  size_t max_heap = SIZE_MAX;
  CoverageProbe* coverage = nullptr;
};

}  // namespace weft
