#include "debugger/engine/wishes.h"

#include <algorithm>
#include <utility>

namespace weft::debugger {

std::span<const NumberedRequest> Wishes::set_breakpoints(const SourceKey& source,
                                                         std::span<const BreakpointRequest> requests) {
  std::vector<NumberedRequest>& numbered = breakpoints[source];
  std::vector<NumberedRequest> earlier = std::exchange(numbered, {});
  for (const BreakpointRequest& request : requests) {
    auto same = std::ranges::find(earlier, request, &NumberedRequest::request);
    numbered.push_back({same != earlier.end() ? same->id : ++last_id, request});
    if (same != earlier.end()) earlier.erase(same);
  }
  return numbered;
}

}  // namespace weft::debugger
