// From a machine address to the script that it stands for: for the sampler, and for Linux's perf.
#pragma once

#include <cstdio>
#include <map>

#include "jit/code_registry.h"
#include "vm/stack/jit_interface.h"

namespace weft::jit {

class CodeMap {
 public:
  explicit CodeMap(bool writes_perf_map) : writes_perf_map_(writes_perf_map) {}
  CodeMap(const CodeMap&) = delete;
  CodeMap& operator=(const CodeMap&) = delete;
  ~CodeMap();

  void add_baseline(const Code& code, const LinkedCode& linked);
  void add_optimized(OptimizedCode& code, OriginTable origins);
  void add_pattern(const LinkedCode& linked);
  std::vector<CodePlace> places_at(const void* address) const;
  const std::string& perf_map_error() const { return perf_map_error_; }  // Empty unless it could not be written.

 private:
  struct Range {
    size_t size;
    std::weak_ptr<const void> lifetime;
    const Code* baseline;
    const OptimizedCode* optimized;
    OriginTable origins;
  };

  void add(const LinkedCode& linked, const Code* baseline, const OptimizedCode* optimized, OriginTable origins);
  void name_for_perf(const LinkedCode& linked, std::string name);

  std::map<const char*, Range> ranges_;  // Freed code stays until its place is taken.
  bool writes_perf_map_;
  std::string perf_map_error_;
  std::FILE* perf_map_ = nullptr;
};

}  // namespace weft::jit
