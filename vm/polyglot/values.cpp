#include "vm/polyglot/values.h"

#include "vm/bytecode/code.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/errors.h"

namespace weft::polyglot {
namespace {

constexpr char32_t kEscapeBase = 0xdc00;

bool is_escaped_byte(char32_t code) { return code >= kEscapeBase + 0x80 && code <= kEscapeBase + 0xff; }
bool is_surrogate(char32_t code) { return js::is_lead_surrogate(code) || js::is_trail_surrogate(code); }

}  // namespace

String* string_to_lua(Thread& thread, String* string) {
  constexpr char32_t kReplacement = 0xfffd;
  String* flat = js::flatten(thread, string);
  if (!flat->is_wide() && js::is_ascii(flat->view())) return flat;
  js::StringView units(*flat);
  std::string bytes;
  for (size_t i = 0; i < units.size();) {
    char32_t code = units.code_point_at(i);
    i += code > 0xffff ? 2 : 1;
    if (is_escaped_byte(code))
      bytes += static_cast<char>(code - kEscapeBase);
    else
      js::append_utf8(bytes, is_surrogate(code) ? kReplacement : code);
  }
  return js::make_string(thread, std::string_view(bytes));
}

Result<Value> string_to_javascript(Thread& thread, String* string) {
  if (string->length > js::kMaxStringLength)
    return js::throw_range_error(thread, "A Lua string of 512 MB or more is too long for JavaScript");
  if (js::is_ascii(string->view())) return string;
  js::StringBuilder units(thread);
  for (std::string_view rest = string->view(); !rest.empty();) {
    std::string_view before = rest;
    char32_t code = js::take_utf8(rest);
    if (code == js::kBadSequence || is_surrogate(code)) {
      code = kEscapeBase + static_cast<uint8_t>(before[0]);
      rest = before.substr(1);
    }
    units.append_code_point(code);
  }
  return TRY(units.finish());
}

Value bigint_to_lua(js::BigInt* bigint) {
  std::optional<int64_t> integer = js::bigint_to_int64(bigint);
  return integer ? Value::integer(*integer) : bigint;
}

Value integer_to_javascript(Thread& thread, int64_t integer) { return js::bigint_from_int64(thread, integer); }

bool has_self_parameter(const Code& code) {
  return code.description.parameter_count > 0 && code.description.locals[0].name == "self";
}

bool takes_receiver(const Function& function, Value receiver) {
  if (receiver.is_userdata()) return true;
  return !receiver.is_nullish() && function.executable->is_script() &&
         has_self_parameter(*static_cast<const Code*>(function.executable));
}

}  // namespace weft::polyglot
