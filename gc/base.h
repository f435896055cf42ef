// Attributes and checks that every layer uses.
#pragma once

#include <cstddef>
#include <cstdint>

#define WEFT_INLINE [[gnu::always_inline]] inline
#define WEFT_COLD [[gnu::cold, gnu::noinline]]

// An invariant of weft itself, checked in every build. Bad input is never a reason for one to fail.
#define WEFT_CHECK(condition) ((condition) ? void() : ::weft::check_failed(#condition, __FILE__, __LINE__))

// An invariant that costs too much to check in a release. Only the checked build evaluates it, so it has no effects.
// No layout may depend on WEFT_ASSERTIONS: the baseline's stencils are always compiled without.
#ifdef WEFT_ASSERTIONS
#define WEFT_ASSERT(condition) WEFT_CHECK(condition)
#else
#define WEFT_ASSERT(condition) (true ? void() : void(condition))
#endif

namespace weft {

#ifdef WEFT_ASSERTIONS
constexpr bool kHasAssertions = true;
#else
constexpr bool kHasAssertions = false;
#endif

[[noreturn]] WEFT_COLD void check_failed(const char* condition, const char* file, int line);
[[noreturn]] WEFT_COLD void exit_for_lack_of_memory();

}  // namespace weft
