#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

enum class Tier : uint8_t { Interpreter, Baseline, Optimized };

struct Options {
  Tier highest_tier = Tier::Optimized;
  bool stress_jit = false, stress_deopt = false, stress_gc = false;
  bool dump_bytecode = false, dump_graph = false, dump_llvm = false, dump_asm = false;
  bool verify = false;
  bool test_hooks = false;
  bool writes_perf_map = false;
  size_t max_heap = SIZE_MAX;
};

}  // namespace weft
