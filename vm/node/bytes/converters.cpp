// ICU's converters, for TextDecoder.
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include "vm/js/runtime/memory.h"
#include "vm/node/bytes/encodings.h"

namespace weft::js::node {
namespace {

// A streaming decoder. It remembers a character whose last bytes have not come yet.
struct Converter : Object {
  static const ObjectClass kClass;

  icu::LocalUConverterPointer state;
};

constinit const ObjectClass Converter::kClass = define_class<Converter>("Converter");

// The Encoding Standard reads a lone 0x80 in GB18030 as the euro sign, where ICU sees a bad byte.
template <UConverterToUCallback kOtherwise>
void accept_euro(const void* context, UConverterToUnicodeArgs* arguments, const char* bytes, int32_t count,
                 UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR || count != 1 || bytes[0] != '\x80')
    return kOtherwise(context, arguments, bytes, count, reason, status);
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"\u20ac", 1, 0, status);
}

UConverterToUCallback handler_of_bad_bytes(std::string_view encoding, bool is_strict) {
  if (encoding != "gb18030") return is_strict ? UCNV_TO_U_CALLBACK_STOP : UCNV_TO_U_CALLBACK_SUBSTITUTE;
  return is_strict ? accept_euro<UCNV_TO_U_CALLBACK_STOP> : accept_euro<UCNV_TO_U_CALLBACK_SUBSTITUTE>;
}

// Undefined if ICU has no such encoding.
Value open_converter(Thread& thread, const char* encoding, bool is_strict) {
  constexpr size_t kTypicalBytes = 512;
  UErrorCode status = U_ZERO_ERROR;
  auto* self = create<Converter>(thread, nullptr);
  self->state.adoptInstead(ucnv_open(encoding, &status));
  // ICU gives U+001A for a bad byte in some encodings, unless they have been given a substitute. Then it gives U+FFFD.
  if (U_SUCCESS(status) && ucnv_getMinCharSize(self->state.getAlias()) == 1)
    ucnv_setSubstChars(self->state.getAlias(), "?", 1, &status);
  ucnv_setToUCallBack(self->state.getAlias(), handler_of_bad_bytes(encoding, is_strict), nullptr, nullptr, nullptr,
                      &status);
  heap_of(thread).charge_outside(kTypicalBytes);
  return U_SUCCESS(status) ? Value(self) : Value::undefined();
}

// The text; null if a strict converter met malformed bytes; or undefined if the text is too long.
Result<Value> run_converter(Thread& thread, Value handle, Bytes bytes, bool is_last) {
  constexpr size_t kUnitsPerRound = 4096;
  Converter* self = as<Converter>(handle);
  if (!self) return throw_is_not(thread, handle, "a converter");
  if (bytes.size() > INT32_MAX) return Value::undefined();
  TRY(require_memory(thread, 2 * bytes.size()));
  std::string_view input = bytes.empty() ? "" : text_of(bytes);
  const char* next = input.data();
  std::u16string text;
  UErrorCode status = U_ZERO_ERROR;
  do {
    char16_t units[kUnitsPerRound], *end = units;
    status = U_ZERO_ERROR;
    ucnv_toUnicode(self->state.getAlias(), &end, std::end(units), &next, input.end(), nullptr, is_last, &status);
    text.append(units, end);
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  if (is_last || U_FAILURE(status)) ucnv_reset(self->state.getAlias());
  if (U_FAILURE(status)) return Value::null();
  return string_within_limits(thread, std::u16string_view(text));
}

constexpr Native kFunctions[] = {{"openConverter", bound<open_converter>}, {"runConverter", bound<run_converter>}};

}  // namespace

std::span<const Native> converter_functions() { return kFunctions; }

}  // namespace weft::js::node
