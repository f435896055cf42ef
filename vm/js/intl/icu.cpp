#include "vm/js/intl/icu.h"

#include "vm/js/runtime/errors.h"

namespace weft::js::intl {

Result<void> Status::check(Thread& thread) const {
  if (!has_failed()) return {};
  if (code == U_MEMORY_ALLOCATION_ERROR) return kLanguage.exceed(thread, Limit::Memory);
  return throw_range_error(thread, std::string("ICU cannot do this: ") + u_errorName(code));
}

Texts take_all(UEnumeration* enumeration) {
  Texts all;
  Status status;
  while (const char* text = enumeration ? uenum_next(enumeration, nullptr, status) : nullptr) all.emplace_back(text);
  uenum_close(enumeration);
  return all;
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return text;
}

std::string upper_case(std::string text) {
  for (char& letter : text) letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return text;
}

}  // namespace weft::js::intl
