// From an optimized graph to machine code, by either back end. One thread at a time may use a Backend.
#pragma once

#include <memory>

#include "jit/graph/graph.h"
#include "jit/orc/linker.h"
#include "vm/stack/jit_interface.h"
#include "vm/stack/options.h"
#include "vm/stack/safepoint.h"

namespace weft::jit {

class OptimizedCode;

struct CompiledSafepoint : Safepoint {
  ExitReason reason;
  uint32_t return_offset = 0;  // From the start of the function.
  OptimizedCode* owner = nullptr;
};

struct OriginTable {
  struct Row {
    uint32_t offset, origin;
  };
  std::vector<Row> rows;  // By offset. Each holds until the next.
  std::vector<Origin> origins;
};

struct CompiledFunction {
  OriginTable origins;
  ObjectCode object;         // From LLVM,
  MachineCode machine_code;  // or from the quick back end.
  int64_t node_count = 0;
  std::vector<CompiledSafepoint> safepoints;
};

class Backend {
 public:
  explicit Backend(const Options& options);
  ~Backend();

  CompiledFunction compile_quickly(Graph& graph) const;
  // With an empty object if LLVM gives up.
  CompiledFunction compile(Graph& graph);
  CompiledFunction compile(const Routine& routine);

 private:
  class Machinery;

  Machinery& machinery();

  const Options& options_;
  std::unique_ptr<Machinery> machinery_;  // LLVM's. To make it takes milliseconds.
};

void print_assembly(std::string_view name, const LinkedCode& code);  // For --dump=asm.

}  // namespace weft::jit
