// What scripts may reach outside their runtime.
//
// In the command they may reach everything. When weft is a guest in another program, that host grants each runtime what
// it likes, and a GrantScope says so whenever the runtime is entered. The grants belong to the system thread for that
// time, so that even the lowest code, which knows no runtime, can ask.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

// Each is a bit of Grants.
enum Grant : uint8_t {
  kGrantFiles = 1 << 0,
  kGrantProcesses = 1 << 1,
  kGrantNetwork = 1 << 2,
  kGrantEnvironment = 1 << 3,
  kGrantNativeCode = 1 << 4,
  kGrantSystem = 1 << 5,  // Facts about the machine, and state that the whole process shares.
  kGrantDebug = 1 << 6,
};
using Grants = uint32_t;
inline constexpr Grants kAllGrants = (kGrantDebug << 1) - 1;

bool is_guest();  // If so, weft must not end the process, nor handle a signal for its own purposes.
// Whether any one of them is granted. To need none is always allowed.
bool is_granted(Grants alternatives);
// "<action> needs WEFT_GRANT_FILES, ...". It names the first of the alternatives.
std::string missing_grant(std::string_view action, Grants alternatives);

class GrantScope {
 public:
  explicit GrantScope(Grants grants);
  GrantScope(const GrantScope&) = delete;
  GrantScope& operator=(const GrantScope&) = delete;
  ~GrantScope();

 private:
  Grants outer_;
};

}  // namespace weft
