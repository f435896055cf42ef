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
  ObjectCode object;         // Set by LLVM's back end.
  MachineCode machine_code;  // Set by the quick back end.
  int64_t node_count = 0;
  std::vector<CompiledSafepoint> safepoints;
};

class Backend {
 public:
  explicit Backend(const Options& options);
  ~Backend();

  CompiledFunction compile_quickly(Graph& graph) const;
  // These two use LLVM. The result's `object` is empty if LLVM gives up.
  CompiledFunction compile(Graph& graph);
  CompiledFunction compile(const Routine& routine);

 private:
  class Machinery;

  Machinery& machinery();

  const Options& options_;
  // LLVM's state. It takes milliseconds to make, so that waits for its first use.
  std::unique_ptr<Machinery> machinery_;
};

void print_assembly(std::string_view name, const LinkedCode& code);  // For --dump=asm.

}  // namespace weft::jit
