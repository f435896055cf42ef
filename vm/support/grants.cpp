#include "vm/support/grants.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

namespace weft {
namespace {

constexpr Grants kOwnProcess = ~Grants{0};

thread_local constinit Grants current_grants = kOwnProcess;

}  // namespace

bool is_guest() { return current_grants != kOwnProcess; }

bool is_granted(Grants alternatives) { return alternatives == 0 || (current_grants & alternatives) != 0; }

std::string missing_grant(std::string_view action, Grants alternatives) {
  constexpr std::string_view kNames[] = {"FILES",       "PROCESSES", "NETWORK", "ENVIRONMENT",
                                         "NATIVE_CODE", "SYSTEM",    "DEBUG"};
  return fmt::format("{} needs WEFT_GRANT_{}, which the host has not granted", action,
                     kNames[std::countr_zero(alternatives)]);
}

GrantScope::GrantScope(Grants grants) : outer_(std::exchange(current_grants, grants & kAllGrants)) {}

GrantScope::~GrantScope() { current_grants = outer_; }

}  // namespace weft
