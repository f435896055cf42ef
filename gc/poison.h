// Tells the address sanitizer which of the memory that weft manages itself is not to be touched. In any other build
// these do nothing.
#pragma once

#include <cstddef>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#endif

namespace weft {

#if __has_feature(address_sanitizer)
inline constexpr bool kSanitizesAddresses = true;
inline void poison(const void* begin, size_t bytes) { __asan_poison_memory_region(begin, bytes); }
inline void unpoison(const void* begin, size_t bytes) { __asan_unpoison_memory_region(begin, bytes); }
inline bool is_poisoned(const void* address) { return __asan_address_is_poisoned(address) != 0; }
// What this memory points to has not leaked.
inline void show_to_leak_checker(const void* begin, size_t bytes) { __lsan_register_root_region(begin, bytes); }
inline void hide_from_leak_checker(const void* begin, size_t bytes) { __lsan_unregister_root_region(begin, bytes); }

// While this lives, the sanitizer takes that memory for the thread's stack, and so can clean it after a `longjmp`.
class SanitizedStack {
 public:
  SanitizedStack(const void* begin, size_t bytes) {
    __sanitizer_start_switch_fiber(nullptr, begin, bytes);
    __sanitizer_finish_switch_fiber(nullptr, &former_begin_, &former_bytes_);
    show_to_leak_checker(former_begin_, former_bytes_);
  }
  SanitizedStack(const SanitizedStack&) = delete;
  ~SanitizedStack() {
    hide_from_leak_checker(former_begin_, former_bytes_);
    __sanitizer_start_switch_fiber(nullptr, former_begin_, former_bytes_);
    __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
  }

 private:
  const void* former_begin_ = nullptr;
  size_t former_bytes_ = 0;
};
#else
inline constexpr bool kSanitizesAddresses = false;
inline void poison(const void*, size_t) {}
inline void unpoison(const void*, size_t) {}
inline bool is_poisoned(const void*) { return false; }
inline void show_to_leak_checker(const void*, size_t) {}
inline void hide_from_leak_checker(const void*, size_t) {}
struct SanitizedStack {
  SanitizedStack(const void*, size_t) {}
};
#endif

// Frames that are dropped without returning leave the zones around their locals poisoned. `top` may be null.
inline void unpoison_stack(const void* top, const void* bottom) {
  if (top != nullptr) unpoison(top, static_cast<const char*>(bottom) - static_cast<const char*>(top));
}

}  // namespace weft
