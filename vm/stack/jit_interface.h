// All that the VM knows of its compilers.
#pragma once

#include <memory>
#include <vector>

#include "vm/object/function.h"
#include "vm/stack/options.h"

namespace weft {

struct Code;
struct Safepoint;
struct Routine;
struct Slowdown;

struct JitStatistics {
  uint64_t baseline_functions = 0, optimized_functions = 0, osr_entries = 0, deopts = 0, invalidations = 0;
  uint64_t compiled_patterns = 0, llvm_functions = 0;
  double compile_ms = 0;
};

struct CodePlace {
  const Code* code;
  uint32_t instruction;
  Tier tier;
};

class Jit {
 public:
  virtual ~Jit() = default;

  // The function's budget has run out, at its entry or at the head of a loop. Both calls may compile it, and renew the
  // budget. `on_hot_loop` may return code that takes over the frame at that loop.
  virtual void on_hot_entry(Function& function) = 0;
  virtual Entry on_hot_loop(Function& function, uint32_t head) = 0;
  virtual Entry loop_entry(const Code& code, uint32_t head) const = 0;  // Like `on_hot_loop`, but compiles nothing.
  virtual void on_hot_routine(const std::shared_ptr<Routine>& routine) = 0;  // It has done some more work.
  // The thread's top frame is at a poll of optimized code, which may have run out of fuel. This may deoptimize it.
  virtual void on_poll(Thread& thread) = 0;

  virtual const Safepoint* find_safepoint(const void* return_address) const = 0;
  // If the address is in code that leaves bounds checks to the processor, the frames there, with all registers nil.
  virtual std::unique_ptr<Safepoint> describe_fault(const void* address) const = 0;
  // A guard failed, and its frame has been rebuilt.
  virtual void on_exit(const Safepoint& safepoint) = 0;
  // Frames of code that is invalidated during a collection are rebuilt only when that has ended.
  virtual void begin_collection() = 0;
  virtual void end_collection(bool cleared_weak_references) = 0;

  virtual JitStatistics statistics() const = 0;

  // For profilers. The places are outermost first, and none unless the address is in compiled code. Optimized code has
  // them only if it was compiled while a sampler ran.
  virtual std::vector<CodePlace> places_at(const void* address) const = 0;
  virtual void drop_optimized_code() = 0;

  virtual void on_traps_changed(Code& code) = 0;
  virtual void on_slowdown(const Slowdown& slowdown, bool is_certain) = 0;  // See slowdown.h.

  // For --test-hooks. Compiles at once; does nothing above the highest tier.
  virtual void force(Function& function, Tier tier) = 0;
  virtual Tier tier_of(const Code& code) const = 0;
  virtual uint32_t deopts_of(const Code& code) const = 0;
};

}  // namespace weft
