// Tells the address sanitizer which of the memory that weft manages itself is not to be touched. In any other build
// these do nothing.
#pragma once

#include <cstddef>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif

namespace weft {

#if __has_feature(address_sanitizer)
inline constexpr bool kSanitizesAddresses = true;
inline void poison(const void* begin, size_t bytes) { __asan_poison_memory_region(begin, bytes); }
inline void unpoison(const void* begin, size_t bytes) { __asan_unpoison_memory_region(begin, bytes); }
#else
inline constexpr bool kSanitizesAddresses = false;
inline void poison(const void*, size_t) {}
inline void unpoison(const void*, size_t) {}
#endif

// Frames that are dropped without returning leave the zones around their locals poisoned. `top` may be null.
inline void unpoison_stack(const void* top, const void* bottom) {
  if (top != nullptr) unpoison(top, static_cast<const char*>(bottom) - static_cast<const char*>(top));
}

}  // namespace weft
