// The breakpoints that a client has asked for, and the instructions that each is bound to.
#pragma once

#include <list>
#include <map>
#include <set>

#include "debugger/engine/expression.h"
#include "debugger/engine/paths.h"
#include "debugger/engine/places.h"
#include "debugger/engine/wishes.h"

namespace weft::debugger {

struct Breakpoint {
  int id;
  SourceKey source;  // Empty for one on a function.
  BreakpointRequest request;
  int bound_line = 0;   // 0 until it is bound.
  std::string problem;  // Why it could not be bound.
  uint64_t hits = 0;    // How often it was reached with its condition true.
};

class Breakpoints {
 public:
  struct Verdict {
    std::vector<int> stopping;
    std::string error;  // Of a condition.
    std::string log;
  };

  explicit Breakpoints(Sources& sources) : sources_(sources) {}

  // Replaces the breakpoints of one source. A breakpoint that is requested again keeps its hit count. The thread may be
  // null.
  std::vector<const Breakpoint*> replace(Thread* thread, const SourceKey& source,
                                         std::span<const NumberedRequest> requests);
  void clear();
  bool may_concern(const Code& code) const;
  // Binds breakpoints in newly seen code. Returns the breakpoints that have changed.
  std::vector<const Breakpoint*> bind_in(Thread& thread, Code& code);

  bool has_site(Code& code, uint32_t index) const { return sites_.contains({&code, index}); }
  Verdict check(Thread& thread, FrameHandle frame, Code& code, uint32_t index);
  void add_traps(Code& code, Traps& traps) const;
  void visit_roots(gc::RootVisitor& visitor) const;

  std::set<Code*> changed;  // The functions whose traps must be set again.

 private:
  struct Site {
    const Expression& compiled(Thread& thread, FrameHandle frame, const Language& language, const std::string& text,
                               Inspector::Use use);

    Breakpoint* breakpoint;
    std::map<std::pair<Inspector::Use, std::string>, Expression> expressions;
  };

  void bind(Thread& thread, Breakpoint& breakpoint, const Source* only);
  void bind_function(Thread& thread, Breakpoint& breakpoint, Code& code);
  void bind_path(Thread& thread, Breakpoint& breakpoint, Surroundings::Effort effort);
  void add_site(Breakpoint& breakpoint, const Place& place);
  void remove_sites(const Breakpoint& breakpoint);
  static std::string format_log(Thread& thread, FrameHandle frame, const Language& language, Site& site);

  Sources& sources_;
  std::list<Breakpoint> all_;
  std::multimap<std::pair<Code*, uint32_t>, Site> sites_;
};

}  // namespace weft::debugger
