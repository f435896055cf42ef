// Wrappers for the conventions of ICU's C API.
#pragma once

#include <unicode/uenum.h>
#include <unicode/utypes.h>

#include <memory>
#include <string>
#include <vector>

#include "vm/stack/result.h"

namespace weft::js::intl {

template <auto kClose>
struct Closer {
  void operator()(auto* handle) const { kClose(handle); }
};
template <class Handle, auto kClose>
using Owned = std::unique_ptr<Handle, Closer<kClose>>;

// An ICU error code. After one call has failed, later calls with the same status do nothing, so a series of calls needs
// only one check, at its end.
struct Status {
  operator UErrorCode*() { return &code; }
  bool has_failed() const { return U_FAILURE(code); }
  Result<void> check(Thread& thread) const;

  UErrorCode code = U_ZERO_ERROR;
};

// `write` is given a buffer, its capacity and the status, and gives the length that it needs.
template <class Unit = char16_t, class Write>
std::basic_string<Unit> read_text(Status& status, Write write) {
  constexpr int32_t kUsualLength = 96;
  std::basic_string<Unit> text(kUsualLength, 0);
  int32_t length = status.has_failed() ? 0 : write(text.data(), kUsualLength, status);
  if (status.code == U_BUFFER_OVERFLOW_ERROR || status.code == U_STRING_NOT_TERMINATED_WARNING) {
    status = {};
    text.resize(length + 1);
    length = write(text.data(), length + 1, status);
  }
  text.resize(status.has_failed() ? 0 : length);
  return text;
}

using Texts = std::vector<std::string>;

Texts take_all(UEnumeration* enumeration);  // Closes the enumeration, which may be null.

// For ASCII.
inline std::u16string widen(std::string_view text) { return {text.begin(), text.end()}; }
inline std::string narrow(std::u16string_view text) { return {text.begin(), text.end()}; }
std::string lower_case(std::string text);
std::string upper_case(std::string text);

}  // namespace weft::js::intl
