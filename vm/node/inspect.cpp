#include "vm/node/inspect.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/symbol.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/scripts.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/node/host.h"
#include "vm/node/layout.h"

namespace weft::js::node {
namespace {

constexpr size_t kIndentation = 2;

// The terminal's codes for each.
enum class Style : uint8_t { Bold = 1, Red = 31, Green = 32, Yellow = 33, Magenta = 35, Cyan = 36, Grey = 90 };

Style style_of(Value value) {
  if (value.is_nullish()) return value.is_null() ? Style::Bold : Style::Grey;
  if (value.is_string() || value.is_symbol()) return Style::Green;
  if (!is_object(PrimitiveObject::unwrap(value))) return Style::Yellow;
  if (!value.is_js_object() || is_callable(value)) return Style::Cyan;
  return value.as_js_object()->object_class().name == std::string_view("Date") ? Style::Magenta : Style::Red;
}

std::string quote(StringView units) {
  std::string text = to_utf8(units, LoneSurrogates::Encode);
  auto lacks = [&](std::string_view part) { return text.find(part) == std::string::npos; };
  char mark = lacks("'") ? '\'' : lacks("\"") ? '"' : lacks("`") && lacks("${") ? '`' : '\'';
  std::string quoted(1, mark);
  for (std::string_view rest = text; !rest.empty();) {
    constexpr std::u32string_view kControls = U"\b\t\n\f\r\\";
    char32_t code = take_utf8(rest);
    if (size_t control = kControls.find(code); control != std::u32string_view::npos)
      quoted += {'\\', "btnfr\\"[control]};
    else if (code == static_cast<char32_t>(mark))
      quoted += {'\\', mark};
    else if (code < ' ' || (code >= 0x7f && code < 0xa0))
      quoted += fmt::format("\\x{:02X}", uint32_t{code});
    else if (is_lead_surrogate(code) || is_trail_surrogate(code))
      quoted += fmt::format("\\u{:x}", uint32_t{code});
    else
      append_utf8(quoted, code);
  }
  return quoted + mark;
}

std::string show_primitive(Thread& thread, Value value) {
  if (value.is_string()) return quote(view_of(thread, value.as_string()));
  if (value.is_float() && value.as_float() == 0 && std::signbit(value.as_float())) return "-0";
  return describe(thread, value) + (value.is_bigint() ? "n" : "");
}

std::string show_key(Thread& thread, PropertyKey key) {
  std::string text = key.describe(thread);
  if (key.is_symbol()) return '[' + text + ']';
  auto is_word = [](char byte) { return std::isalnum(static_cast<uint8_t>(byte)) || byte == '_'; };
  bool is_identifier =
      !text.empty() && !std::isdigit(static_cast<uint8_t>(text[0])) && std::ranges::all_of(text, is_word);
  return is_identifier ? text : show_primitive(thread, key.to_value(thread));
}

size_t to_size(double number) { return number > 0 ? static_cast<size_t>(std::min<double>(number, UINT32_MAX)) : 0; }

std::string counted(uint64_t count, std::string_view kind) {
  return fmt::format("{} {} item{}", count, kind, count == 1 ? "" : "s");
}

std::string show_bytes(const ArrayBuffer& buffer) {
  constexpr size_t kMaxBytes = 50;
  if (buffer.is_detached()) return "(detached)";
  std::string text;
  for (uint8_t byte : std::span(buffer.data, std::min<size_t>(buffer.byte_length, kMaxBytes)))
    text += fmt::format("{}{:02x}", text.empty() ? "" : " ", byte);
  if (buffer.byte_length > kMaxBytes) text += fmt::format(" ... {} more bytes", buffer.byte_length - kMaxBytes);
  return "[Uint8Contents]: <" + text + '>';
}

// What is known of an object before its contents are shown.
struct Subject {
  bool is(std::string_view wanted) const { return class_name == wanted; }
  // Such as "Map(2) [tag] ".
  std::string prefix(std::string_view size = {}) const {
    std::string text =
        name.empty() ? fmt::format("[{}{}: null prototype] ", class_name, size) : fmt::format("{}{} ", name, size);
    return tag.empty() ? text : fmt::format("{}[{}] ", text, tag);
  }

  Value object;
  std::string_view class_name;
  std::string name;  // Its constructor's.
  std::string tag;   // Empty unless it says more than the name.
  bool is_list = false;
  KeyList keys;  // Without those of a list's elements.
};

class Inspector {
 public:
  Inspector(Thread& thread, const InspectOptions& options)
      : thread_(thread), options_(options), max_items_(to_size(options.max_items)) {}

  Result<std::string> show(Value value) {
    TRY(check_stack(thread_));
    if (Value shown = TRY(show_custom(value)); !shown.is_identical(value))
      return is_object(shown) ? show(shown) : indent_lines(TRY(to_utf8_string(thread_, shown)), indentation());
    for (Proxy* proxy; (proxy = Proxy::from(value)) != nullptr; value = proxy->target())
      if (proxy->is_revoked()) return std::string("<Revoked Proxy>");
    if (value.is_string()) return show_string(view_of(thread_, value.as_string()));
    if (!is_object(value)) return paint(show_primitive(thread_, value), style_of(value));
    if (std::ranges::count(open_, value.payload()) > 0) {
      if (reference_to(value) == 0) circular_.push_back(value.payload());
      return paint(fmt::format("[Circular *{}]", reference_to(value)), Style::Cyan);
    }
    return show_object(TRY(examine(value)));
  }

 private:
  size_t indentation() const { return kIndentation * open_.size(); }
  size_t reference_to(Value object) const {
    auto found = std::ranges::find(circular_, object.payload());
    return found == circular_.end() ? 0 : static_cast<size_t>(found - circular_.begin()) + 1;
  }
  Result<std::string> text_of(Value object, PropertyKey key) {
    Value value = TRY(get(thread_, object, key));
    return value.is_string() ? to_utf8(thread_, value.as_string()) : "";
  }

  std::string paint(std::string text, Style style) const {
    if (!options_.has_colors) return text;
    return fmt::format("\x1b[{}m{}\x1b[{}m", static_cast<int>(style), text, style == Style::Bold ? 22 : 39);
  }

  // What the object's own method makes of it; otherwise the value itself. A prototype's method is not for the
  // prototype.
  Result<Value> show_custom(Value value) {
    if (!options_.calls_custom || !value.is_js_object()) return value;
    const Object& object = *value.as_js_object();
    Value method = object.peek(registered_symbol(thread_, from_utf8(thread_, "nodejs.util.inspect.custom"))).value;
    if (!as<Function>(method) || object.shape->has(Shape::kIsPrototype)) return value;
    Value show = TRY(Host::of(thread_).loader.core.get_export(thread_, "internal/custom_inspect", "showCustom"));
    Value depth = number_value(options_.depth - static_cast<double>(open_.size()));
    return call(thread_, show, Value::undefined(), {value, method, depth, options_.given});
  }

  // A long one is broken after each of its lines.
  std::string show_string(StringView units) const {
    constexpr size_t kMargin = 4, kMinBroken = 17;
    if (size_t limit = to_size(options_.max_characters); units.size() > limit) {
      size_t more = units.size() - limit;
      return show_string(units.slice(0, limit)) + fmt::format("... {} more character{}", more, more == 1 ? "" : "s");
    }
    bool breaks = units.size() >= kMinBroken && units.size() + indentation() + kMargin > to_size(options_.line_width);
    std::string text;
    size_t begin = 0;
    for (size_t end = 1; breaks && end < units.size(); end++) {
      if (units[end - 1] == '\n')
        text += paint(quote(units.slice(std::exchange(begin, end), end)), Style::Green) + " +\n" +
                std::string(indentation() + kIndentation, ' ');
    }
    return text + paint(quote(units.slice(begin, units.size())), Style::Green);
  }

  Result<Subject> examine(Value object) {
    Subject subject{.object = object, .class_name = "Object", .name = "Object"};
    subject.is_list = TRY(is_array(thread_, object)) || TypedArray::from(object);
    if (object.is_js_object()) {
      subject.class_name = object.as_js_object()->object_class().name;
      subject.name = constructor_name(thread_, *object.as_js_object());
    } else if (subject.is_list) {
      subject.name = "Array";
    }
    subject.tag = TRY(text_of(object, names(thread_).symbol_to_string_tag));
    if (subject.tag == (subject.name.empty() ? subject.class_name : subject.name)) subject.tag.clear();
    for (PropertyKey key : TRY(own_keys(thread_, object))) {
      if (key.is_index() && (subject.is_list || subject.is("String"))) continue;
      OwnProperty property = TRY(get_own_property(thread_, object, key));
      if (property && (property->is_enumerable() || options_.shows_hidden)) subject.keys.append(thread_, key);
    }
    for (PropertyKey key : {names(thread_).cause, names(thread_).errors}) {
      OwnProperty property =
          subject.is("Error") && !options_.shows_hidden ? TRY(get_own_property(thread_, object, key)) : std::nullopt;
      if (property && !property->is_enumerable()) subject.keys.append(thread_, key);
    }
    return subject;
  }

  Result<std::string> show_object(const Subject& subject) {
    std::string summary = TRY(summarize(subject));
    if (!summary.empty() && !subject.is("Error")) summary = paint(summary, style_of(subject.object));
    if (!summary.empty() && subject.keys.size() == 0) return summary;
    Listing listing{.opening = summary.empty() ? TRY(opening_of(subject)) : summary + " {",
                    .closing = subject.is_list ? "]" : "}"};
    size_t depth = open_.size();
    if (static_cast<double>(depth) > options_.depth && !TRY(is_empty(subject))) {
      std::string name = subject.prefix();
      name.pop_back();
      return paint(subject.name.empty() ? name : '[' + name + ']', Style::Cyan);
    }
    if (static_cast<double>(depth) <= options_.depth && !TRY(is_empty(subject))) latest_depth_ = depth;

    open_.push_back(subject.object.payload());
    TRY(add_contents(subject, listing));
    for (PropertyKey key : subject.keys) TRY(add_property(subject, key, listing));
    open_.pop_back();
    if (options_.sorts_keys && !subject.is_list) std::ranges::sort(listing.entries);
    if (size_t reference = reference_to(subject.object))
      listing.opening.insert(0, fmt::format("<ref *{}> ", reference));
    listing.may_be_one_line = latest_depth_ - depth < to_size(options_.levels_on_one_line);
    listing.line_width = to_size(options_.line_width);
    if (options_.levels_on_one_line == 0) listing.element_count = 0;
    return lay_out(std::move(listing), indentation());
  }

  Result<uint64_t> size_of(const Subject& subject) {
    if (subject.is_list) return length_of_array_like(thread_, subject.object);
    if (subject.is("Map") || subject.is("Set"))
      return to_length(thread_, TRY(get(thread_, subject.object, names(thread_).size)));
    return uint64_t{subject.is("Promise") || ArrayBuffer::from(subject.object)};
  }
  Result<bool> is_empty(const Subject& subject) { return subject.keys.size() == 0 && TRY(size_of(subject)) == 0; }

  Result<std::string> opening_of(const Subject& subject) {
    if (subject.is("Arguments")) return std::string("[Arguments] {");
    bool is_plain = subject.tag.empty() && subject.name == (subject.is_list ? "Array" : "Object");
    bool has_size = subject.is_list || subject.is("Map") || subject.is("Set");
    return (is_plain ? "" : subject.prefix(has_size ? fmt::format("({})", TRY(size_of(subject))) : "")) +
           (subject.is_list ? "[" : "{");
  }

  // For an object that a few words stand for; otherwise empty.
  Result<std::string> summarize(const Subject& subject) {
    Value object = subject.object, primitive = PrimitiveObject::unwrap(object);
    if (is_callable(object)) return summarize_function(object);
    if (is_foreign(object)) return object.is_object() ? "" : fmt::format("[{}]", TRY(to_utf8_string(thread_, object)));
    if (subject.is("Error")) return summarize_error(subject);
    std::string subclass = subject.name == subject.class_name ? "" : subject.prefix();
    if (subject.is("RegExp")) return subclass + TRY(to_utf8_string(thread_, object));
    if (subject.is("Date")) {
      Value text = TRY(invoke(thread_, object, names(thread_).to_json));
      return subclass + (text.is_null() ? "Invalid Date" : TRY(to_utf8_string(thread_, text)));
    }
    if (primitive.is_js_object()) return std::string();
    return fmt::format("[{}: {}]", subject.name, show_primitive(thread_, primitive));
  }

  Result<std::string> summarize_function(Value value) {
    constexpr std::string_view kKinds[] = {"Function", "GeneratorFunction", "AsyncFunction", "AsyncGeneratorFunction"};
    std::string name = TRY(text_of(value, names(thread_).name));
    Function* function = as<Function>(value);
    std::optional<ScriptFunctionInfo> script = function ? describe_script_function(*function) : std::nullopt;
    if (script && script->is_class) {
      std::string parent = function->prototype() ? TRY(text_of(function->prototype(), names(thread_).name)) : "";
      return fmt::format("[class {}{}]", name.empty() ? "(anonymous)" : name,
                         parent.empty() ? "" : " extends " + parent);
    }
    size_t kind = function && !function->is_constructor() ? static_cast<size_t>(function->function_kind()) / 2 : 0;
    return fmt::format("[{}{}]", kKinds[kind], name.empty() ? " (anonymous)" : ": " + name);
  }

  // The stack was made before the constructor of a subclass could set a name.
  Result<std::string> summarize_error(const Subject& subject) {
    std::string text = TRY(text_of(subject.object, names(thread_).stack));
    if (text.empty()) text = describe_error(thread_, *subject.object.as_js_object());
    size_t name_end = std::min(text.find_first_of(":\n"), text.size());
    std::string_view stated = std::string_view(text).substr(0, name_end);
    if (subject.name.ends_with("Error") && stated.ends_with("Error") &&
        stated.find(subject.name) == std::string_view::npos)
      text.replace(
          0, name_end,
          subject.name.find(stated) != std::string::npos ? subject.name : fmt::format("{} [{}]", subject.name, stated));
    return indent_lines(text.find("\n    at ") == std::string::npos ? '[' + text + ']' : text, indentation());
  }

  Result<void> add_contents(const Subject& subject, Listing& listing) {
    if (subject.is_list) return add_elements(subject, listing);
    if (subject.is("Map") || subject.is("Set")) return add_members(subject, listing);
    if (subject.is("WeakMap") || subject.is("WeakSet")) listing.entries.emplace_back("<items unknown>");
    if (const ArrayBuffer* buffer = ArrayBuffer::from(subject.object))
      listing.entries = {show_bytes(*buffer), fmt::format("byteLength: {}", buffer->byte_length)};
    if (const Promise* promise = as<Promise>(subject.object)) {
      bool is_pending = promise->status == Promise::Status::Pending,
           is_rejected = promise->status == Promise::Status::Rejected;
      listing.entries.push_back(is_pending ? "<pending>"
                                           : (is_rejected ? "<rejected> " : "") + TRY(show(promise->result.get())));
    }
    return {};
  }

  Result<void> add_elements(const Subject& subject, Listing& listing) {
    uint64_t length = TRY(size_of(subject)), next = 0;
    auto add_holes_until = [&](uint64_t index) {
      if (index > next) listing.entries.push_back('<' + counted(index - next, "empty") + '>');
      listing.aligns_right &= index == next;
      next = index;
    };
    listing.aligns_right = subject.keys.size() == 0;
    for (PropertyKey key : TRY(own_keys(thread_, subject.object))) {
      if (!key.is_index() || key.index() >= length || key.index() < next || listing.entries.size() >= max_items_) break;
      add_holes_until(key.index());
      OwnProperty element = TRY(get_own_property(thread_, subject.object, key));
      listing.aligns_right &= element && (element->value.is_number() || element->value.is_bigint());
      listing.entries.push_back(TRY(show_value(element)));
      next++;
    }
    if (listing.entries.size() < max_items_) add_holes_until(length);
    listing.element_count = listing.entries.size() + (next < length ? 0 : subject.keys.size());
    if (next < length) listing.entries.push_back("... " + counted(length - next, "more"));
    return {};
  }

  Result<void> add_members(const Subject& subject, Listing& listing) {
    ValueList members = TRY(iterator_to_list(thread_, TRY(get_iterator(thread_, subject.object))));
    for (Value member : std::span<const Value>(members).first(std::min(members.size(), max_items_))) {
      std::string text = TRY(show(subject.is("Map") ? TRY(get_index(thread_, member, 0)) : member));
      listing.entries.push_back(subject.is("Map") ? text + " => " + TRY(show(TRY(get_index(thread_, member, 1))))
                                                  : text);
    }
    if (members.size() > max_items_) listing.entries.push_back("... " + counted(members.size() - max_items_, "more"));
    return {};
  }

  Result<void> add_property(const Subject& subject, PropertyKey key, Listing& listing) {
    OwnProperty property = TRY(get_own_property(thread_, subject.object, key));
    std::string name =
        property && !property->is_enumerable() ? '[' + key.describe(thread_) + ']' : show_key(thread_, key);
    if (name.starts_with('\'')) name = paint(name, Style::Green);
    std::string value = TRY(show_value(property));
    if (options_.calls_getters && property && property->is_accessor() && !property->getter.is_undefined())
      value.insert(value.size() - 1, ": " + TRY(show(TRY(get(thread_, subject.object, key)))));
    // An error's stack has said these already.
    bool is_said = key == names(thread_).name || key == names(thread_).message || key == names(thread_).stack;
    if (subject.is("Error") && is_said && property && property->value.is_string() &&
        listing.opening.find(to_utf8(thread_, property->value.as_string())) != std::string::npos) {
      if (subject.keys.size() == 1) listing = {.opening = listing.opening.substr(0, listing.opening.size() - 2)};
      return {};
    }
    listing.entries.push_back(name + ": " + value);
    return {};
  }

  Result<std::string> show_value(const OwnProperty& property) {
    if (!property || !property->is_accessor()) return show(property ? property->value : Value::undefined());
    return std::string(property->getter.is_undefined()   ? "[Setter]"
                       : property->setter.is_undefined() ? "[Getter]"
                                                         : "[Getter/Setter]");
  }

  Thread& thread_;
  const InspectOptions& options_;
  size_t max_items_;
  std::vector<uint64_t> open_, circular_;  // Addresses.
  size_t latest_depth_ = 0;                // Of the object that was opened last.
};

}  // namespace

Result<InspectOptions> InspectOptions::read(Thread& thread, Value options) {
  constexpr std::pair<std::string_view, double InspectOptions::*> kLimits[] = {
      {"depth", &InspectOptions::depth},
      {"maxArrayLength", &InspectOptions::max_items},
      {"maxStringLength", &InspectOptions::max_characters},
      {"breakLength", &InspectOptions::line_width},
      {"compact", &InspectOptions::levels_on_one_line}};
  constexpr std::pair<std::string_view, bool InspectOptions::*> kFlags[] = {
      {"colors", &InspectOptions::has_colors},
      {"getters", &InspectOptions::calls_getters},
      {"showHidden", &InspectOptions::shows_hidden},
      {"sorted", &InspectOptions::sorts_keys},
      {"customInspect", &InspectOptions::calls_custom}};
  if (!is_object(options)) return InspectOptions{};
  InspectOptions result{.given = options};
  for (auto [name, field] : kLimits) {
    Value value = TRY(get(thread, options, PropertyKey::from_utf8(thread, name)));
    if (!value.is_undefined())
      result.*field = value.is_null() || value.tag() == Tag::True ? INFINITY : TRY(to_number(thread, value));
  }
  for (auto [name, field] : kFlags) {
    Value value = TRY(get(thread, options, PropertyKey::from_utf8(thread, name)));
    if (!value.is_undefined()) result.*field = to_boolean(value);
  }
  return result;
}

Result<InspectOptions> InspectOptions::defaults(Thread& thread) {
  return read(thread, Host::of(thread).inspect_defaults);
}

Result<std::string> inspect(Thread& thread, Value value, const InspectOptions& options) {
  return Inspector(thread, options).show(value);
}

}  // namespace weft::js::node
