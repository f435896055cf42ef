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

// Ends the process, for code that cannot report a lack of memory once the spare memory is gone too. It first calls the
// hook below, through which the host can end the process in its own way.
[[noreturn]] WEFT_COLD void give_up_for_lack_of_memory();
inline void (*on_hopeless_lack_of_memory)() = nullptr;

}  // namespace weft
