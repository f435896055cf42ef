// URLs for lib/. A script keeps one as its serialized text, and gives a Uint32Array to be filled with the Offsets.
#include "vm/node/binding.h"

#include <cstring>

#include "vm/node/url/host.h"
#include "vm/node/url/percent.h"
#include "vm/node/url/url.h"

namespace weft::js::node {
namespace {

using url::Url;

// Most URLs are ASCII, and need no copy.
std::optional<Url> parse(Thread& thread, Value text, const Url* base = nullptr) {
  if (!text.is_string()) return std::nullopt;
  StringView units = view_of(thread, text.as_string());
  if (!units.is_wide() && is_ascii(units.narrow())) return Url::parse(units.narrow(), base);
  return Url::parse(to_utf8(units), base);
}

Result<Value> give(Thread& thread, const Url& url, Bytes place) {
  url::Offsets offsets{};
  std::string text = url.serialize(offsets);
  if (text.size() > kMaxStringLength) return throw_range_error(thread, "Invalid string length");
  std::memcpy(place.data(), &offsets, std::min(place.size(), sizeof offsets));
  return make_string(thread, std::string_view(text));
}

// Undefined if either is invalid. The base may be undefined.
Result<Value> parse_url(Thread& thread, Value text, Value base_text, Bytes offsets) {
  std::optional<Url> base = parse(thread, base_text);
  if (!base && !base_text.is_undefined()) return Value::undefined();
  std::optional<Url> url = parse(thread, text, base ? &*base : nullptr);
  return url ? give(thread, *url, offsets) : Value::undefined();
}

Result<Value> change_url(Thread& thread, Value text, const std::string& property, Value value, Bytes offsets) {
  std::optional<Url> url = parse(thread, text);
  if (!url || !value.is_string()) return Value::undefined();
  url->set(property, to_utf8(thread, value.as_string()));
  return give(thread, *url, offsets);
}

// https://url.spec.whatwg.org/#concept-urlencoded-serializer, of an Array that has names and values by turns.
Result<Value> serialize_form(Thread& thread, Value list) {
  static constexpr url::ByteSet kFormSet = url::kUserInfoSet.with("$%&+,!'()~");
  const Array* items = as<Array>(list);
  StringBuilder form(thread);
  std::string encoded;
  for (uint32_t index = 0; items && index < items->length; index++) {
    TRY(poll(thread));
    if (index > 0) form.append_unit(index % 2 == 0 ? '&' : '=');
    encoded.clear();
    std::string text = TRY(to_utf8_string(thread, TRY(get_index(thread, list, index))));
    std::string_view rest = text;
    for (size_t space = 0; (space = rest.find(' ')) != std::string_view::npos; rest.remove_prefix(space + 1)) {
      url::append_encoded(encoded, rest.substr(0, space), kFormSet);
      encoded += '+';
    }
    url::append_encoded(encoded, rest, kFormSet);
    form.append(std::string_view(encoded));
  }
  return TRY(form.finish());
}

// These two give nothing for what is invalid.
std::string parse_host(const std::string& text) { return url::parse_host(text, true).value_or(""); }
std::string domain_to_ascii(const std::string& domain) { return url::domain_to_ascii(domain).value_or(""); }
std::string domain_to_unicode(const std::string& domain) { return url::domain_to_unicode(domain); }

constexpr Native kFunctions[] = {
    {"changeUrl", bound<change_url>},
    {"domainToAscii", bound<domain_to_ascii>},
    {"domainToUnicode", bound<domain_to_unicode>},
    {"parseHost", bound<parse_host>},
    {"parseUrl", bound<parse_url>},
    {"serializeForm", bound<serialize_form>},
};

}  // namespace

std::span<const Native> url_functions() { return kFunctions; }

}  // namespace weft::js::node
