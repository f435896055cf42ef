// Maps an address in compiled code to the function and instruction that it came from, for the sampler and for faults.
#pragma once

#include <map>

#include "jit/code_registry.h"
#include "vm/stack/jit_interface.h"

namespace weft::jit {

class CodeMap {
 public:
  void add_baseline(const Code& code, const LinkedCode& linked);
  void add_optimized(OptimizedCode& code, OriginTable origins);
  std::vector<CodePlace> places_at(const void* address) const;
  std::unique_ptr<Safepoint> describe_fault(const void* address) const;

 private:
  struct Range {
    size_t size;
    std::weak_ptr<const void> lifetime;
    const Code* baseline;
    const OptimizedCode* optimized;
    OriginTable origins;
  };

  const Range* range_around(const void* address, size_t& offset) const;  // May be null.
  void add(const LinkedCode& linked, const Code* baseline, const OptimizedCode* optimized, OriginTable origins);

  std::map<const char*, Range> ranges_;  // By start. A freed range stays until other code takes its addresses.
};

}  // namespace weft::jit
