// What the client has asked for. It holds for every runtime, and each runtime's Debugger applies it to its own code.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "debugger/engine/sources.h"

namespace weft::debugger {

struct BreakpointRequest {
  bool operator==(const BreakpointRequest&) const = default;

  int line = 0;
  std::string function;  // In place of a source and a line.
  std::string condition, hit_condition, log_message;
};

struct NumberedRequest {
  int id;
  BreakpointRequest request;
};

struct ErrorFilter {
  bool caught = false, uncaught = true;
};

struct Wishes {
  // Replaces the breakpoints of one source. An empty source stands for the breakpoints on functions. A breakpoint that
  // is requested again keeps its id.
  std::span<const NumberedRequest> set_breakpoints(const SourceKey& source,
                                                   std::span<const BreakpointRequest> requests);

  std::map<SourceKey, std::vector<NumberedRequest>> breakpoints;
  ErrorFilter stops_at_errors;
  std::vector<std::string> skipped_files = {"*/node_modules/*",
                                            "node:*"};  // Patterns for those that steps pass through.
  int last_id = 0;
};

}  // namespace weft::debugger
