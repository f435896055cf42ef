// Annex B's methods that wrap a string in an HTML element.
#include "vm/js/builtins/string.h"

namespace weft::js {
namespace {

Result<Value> create_html(Thread& thread, Arguments arguments);

struct Wrapper : Native {
  constexpr Wrapper(const char* name, const char* tag, const char* attribute = nullptr)
      : Native(name, create_html, attribute != nullptr), tag(tag), attribute(attribute) {}

  const char* tag;
  const char* attribute;
};

// #sec-createhtml
Result<Value> create_html(Thread& thread, Arguments arguments) {
  auto& wrapper = static_cast<const Wrapper&>(*arguments.callee().body.executable);
  String* content = TRY(this_string(thread, arguments));
  StringBuilder result(thread);
  for (const char* part : {"<", wrapper.tag}) result.append(part);
  if (wrapper.attribute) {
    StringView value = TRY(to_string_view(thread, arguments[0]));
    for (const char* part : {" ", wrapper.attribute, "=\""}) result.append(part);
    for (size_t at = 0; at < value.size(); ++at)
      value[at] == '"' ? result.append("&quot;") : result.append_unit(value[at]);
    result.append_unit('"');
  }
  result.append_unit('>');
  result.append(content);
  for (const char* part : {"</", wrapper.tag, ">"}) result.append(part);
  return TRY(result.finish());
}

constexpr Wrapper kWrappers[] = {
    {"String.prototype.anchor", "a", "name"},
    {"String.prototype.big", "big"},
    {"String.prototype.blink", "blink"},
    {"String.prototype.bold", "b"},
    {"String.prototype.fixed", "tt"},
    {"String.prototype.fontcolor", "font", "color"},
    {"String.prototype.fontsize", "font", "size"},
    {"String.prototype.italics", "i"},
    {"String.prototype.link", "a", "href"},
    {"String.prototype.small", "small"},
    {"String.prototype.strike", "strike"},
    {"String.prototype.sub", "sub"},
    {"String.prototype.sup", "sup"},
};

}  // namespace

void install_string_html(Thread& thread, Object& prototype) {
  for (const Wrapper& wrapper : kWrappers) define_native(thread, prototype, wrapper);
}

}  // namespace weft::js
