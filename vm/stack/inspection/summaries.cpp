#include "vm/stack/inspection/summaries.h"

#include <fmt/core.h>

#include "vm/stack/inspection/inspector.h"
#include "vm/stack/runtime.h"
#include "vm/support/utf8.h"

namespace weft::inspection {
namespace {

constexpr size_t kPreviewedChildren = 5, kPreviewedLength = 30;

constexpr TagSet kShownByOwner = tag_bit(Tag::Pointer) | tag_bit(Tag::Object) | tag_bit(Tag::Function) |
                                 tag_bit(Tag::Userdata) | tag_bit(Tag::Thread) | tag_bit(Tag::Instance) |
                                 tag_bit(Tag::Symbol) | tag_bit(Tag::BigInt);

void append_escaped(std::string& text, char32_t code, std::string (*escape)(uint32_t)) {
  constexpr std::string_view kSpecial = "\"\\\n\r\t", kLetters = "\"\\nrt";
  size_t special = code < 0x80 ? kSpecial.find(static_cast<char>(code)) : kSpecial.npos;
  if (special != kSpecial.npos) {
    text += {'\\', kLetters[special]};
  } else if (code < 0x20 || code == 0x7f) {
    text += fmt::format("\\x{:02x}", static_cast<uint32_t>(code));
  } else if ((code >= 0x80 && code < 0xa0) || is_surrogate(code)) {
    text += escape(code);
  } else {
    append_utf8(text, code);
  }
}

std::string preview(Thread& thread, Value value, const Inspector::Outline& outline) {
  std::string text;
  std::vector<Child> children = children_of(thread, value, {.count = kPreviewedChildren + 1, .has_internals = false});
  for (size_t i = 0; i < std::min(children.size(), kPreviewedChildren); i++) {
    const Child& child = children[i];
    text += i > 0 ? ", " : "";
    if (!child.is_element) text.append(child.name).append(outline.after_name);
    text += summarize_briefly(thread, child.value, *child.language);
  }
  if (children.size() > kPreviewedChildren) text += ", ...";
  return outline.brackets.front() + text + outline.brackets.back();
}

std::string summarize(Thread& thread, Value value, const Language& holder, size_t string_length, bool has_contents) {
  const Inspector& inspector = inspector_for(thread, value, holder);
  if (value.is_string()) return inspector.quote(thread, *value.as_string(), string_length);
  std::optional<Inspector::Outline> outline = inspector.outline(thread, value);
  if (!outline) return inspector.describe(thread, value);
  const std::string& heading = outline->heading;
  if (!has_contents) return heading.empty() ? "{...}" : heading;
  return heading + (heading.empty() ? "" : " ") + preview(thread, value, *outline);
}

}  // namespace

const Inspector& inspector_for(const Thread& thread, Value value, const Language& holder) {
  return ((tag_bit(value.tag()) & kShownByOwner) != 0 ? thread.runtime->language_of(value) : holder).inspector();
}

std::string summarize(Thread& thread, Value value, const Language& holder, size_t string_length) {
  return summarize(thread, value, holder, string_length, true);
}

std::string summarize_briefly(Thread& thread, Value value, const Language& holder) {
  return summarize(thread, value, holder, kPreviewedLength, false);
}

std::string type_of(Thread& thread, Value value, const Language& holder) {
  return inspector_for(thread, value, holder).type_name(thread, value);
}

std::string to_text(Thread& thread, Value value, const Language& holder) {
  return value.is_string() ? holder.inspector().text_of(thread, *value.as_string()) : summarize(thread, value, holder);
}

std::string describe_error(Thread& thread, Value error, const Language& holder) {
  return to_text(thread, error, holder).substr(0, kEvaluatedLength);
}

std::string quote_utf8(std::string_view bytes, size_t length, size_t max_characters, std::string (*escape)(uint32_t)) {
  std::string text = "\"";
  for (size_t count = 0; !bytes.empty() && count < max_characters; count++) {
    auto first = static_cast<uint8_t>(bytes[0]);
    char32_t code = take_utf8(bytes);
    code == kBadSequence ? void(text += fmt::format("\\x{:02x}", first)) : append_escaped(text, code, escape);
  }
  return bytes.empty() ? text + '"' : fmt::format("{}\"... (length {})", text, length);
}

std::string guess_text(std::string_view bytes) {
  bytes = bytes.substr(0, kListedLength);
  bool is_utf8 = true;
  for (std::string_view rest = bytes; is_utf8 && !rest.empty();) is_utf8 = take_utf8(rest) != kBadSequence;
  if (is_utf8) return std::string(bytes);
  std::string text;
  for (unsigned char byte : bytes) append_utf8(text, byte);
  return text;
}

}  // namespace weft::inspection
