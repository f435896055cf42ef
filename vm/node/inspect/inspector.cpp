// The walk over a value: proxies, objects that show themselves, cycles and depth.
#include "vm/node/inspect/inspector.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/js/builtins/collections.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/node/host.h"

namespace weft::js::node {
namespace {

using Kind = Subject::Kind;

// A few objects that share their parts can expand to more text than memory holds. No further object is opened once this
// much text has been made, counting each piece again in every object around it.
constexpr size_t kMaxBytesMade = size_t{1} << 29;
constexpr size_t kMaxNesting = 1000;  // About where Node runs out of stack.

Result<uint64_t> size_of(Thread& thread, const Subject& subject) {
  if (const TypedArray* typed = TypedArray::from(subject.object)) return uint64_t{typed->length};
  if (subject.kind == Kind::Array) return length_of_array_like(thread, subject.object);
  return uint64_t{static_cast<Collection*>(as_instance(subject.object))->table.size()};
}

// Columns of numbers are aligned at the right.
Result<bool> has_only_numbers(Thread& thread, Value list, size_t count) {
  for (size_t index = 0; index < count; index++) {
    OwnProperty element = TRY(get_own_property(thread, list, PropertyKey::from_index(index)));
    if (!element || !(element->value.is_number() || element->value.is_bigint())) return false;
  }
  return true;
}

}  // namespace

Result<std::string> Inspector::show(Value value) {
  if (!is_object(value)) return show_primitive(value);
  TRY(check_stack(thread_));
  TRY(poll(thread_));
  if (options_.shows_proxies && Proxy::from(value) && !Proxy::from(value)->is_revoked()) return show_proxy(value);
  Value target = value;  // No trap is set off.
  for (Proxy* proxy = nullptr; (proxy = Proxy::from(target)) != nullptr; target = proxy->target())
    if (proxy->is_revoked()) return paint("<Revoked Proxy>", Style::Special);
  if (Value shown = TRY(call_custom(value, target)); !shown.is_identical(value))
    return shown.is_string() ? indent_lines(text_of(thread_, shown.as_string()), indentation_) : show(shown);
  if (std::ranges::count(open_, target.payload()) > 0) {
    if (reference_to(target) == 0) circular_.push_back(target.payload());
    return paint(fmt::format("[Circular *{}]", reference_to(target)), Style::Special);
  }
  Subject subject = TRY(examine(target));
  return show_object(subject);
}

Result<std::string> Inspector::show_nested(Value value, size_t indentation) {
  indentation_ += indentation;
  size_t bytes_before = bytes_held_;
  std::string text = TRY(show(value));
  indentation_ -= indentation;
  bytes_held_ = bytes_before + text.size();  // Its parts have become this one text.
  TRY(require_memory(thread_, bytes_held_));
  return text;
}

// The object's number in "<ref *1>", from 1; or 0 if nothing inside it has referred to it.
size_t Inspector::reference_to(Value object) const {
  auto found = std::ranges::find(circular_, object.payload());
  return found == circular_.end() ? 0 : static_cast<size_t>(found - circular_.begin()) + 1;
}

// Gives what the object's custom inspect method returns, or else the value itself. A class's method is not called for
// the class's prototype.
Result<Value> Inspector::call_custom(Value value, Value target) {
  if (!options_.calls_custom || !target.is_instance()) return value;
  PropertyKey key = node_symbol(thread_, "util.inspect.custom");
  Value method = TRY(get(thread_, target, key));
  if (!is_callable(method)) return value;
  Value constructor = TRY(get(thread_, target, names(thread_).constructor));
  if (is_object(constructor) && TRY(get(thread_, constructor, names(thread_).prototype)).is_identical(target))
    return value;
  Value depth = number_value(options_.depth - static_cast<double>(depth_));
  return call_script(thread_, "internal/inspect/inspect", "showCustom",
                     {value, method, depth, options_.given, Value::boolean(options_.has_colors)});
}

Result<std::string> Inspector::show_proxy(Value value) {
  Proxy& proxy = *Proxy::from(value);
  if (is_too_deep()) return paint("Proxy [Array]", Style::Special);
  Listing listing{.opening = "Proxy [", .closing = "]"};
  depth_++;
  for (Value part : {proxy.target(), proxy.handler()}) listing.entries.push_back(TRY(show_nested(part)));
  std::string text = TRY(finish(std::move(listing)));
  depth_--;
  return text;
}

Result<std::string> Inspector::show_object(Subject& subject) {
  Listing listing{.closing = subject.is_list() ? "]" : "}", .summary = TRY(summarize(subject))};
  listing.opening = listing.summary.empty() ? TRY(opening_of(subject)) : "{";
  Listing inherited;
  if (options_.shows_hidden && !is_too_deep() && subject.object.is_instance()) {
    open_.push_back(subject.object.payload());
    depth_++;
    TRY(add_inherited(subject, inherited));
    depth_--;
    open_.pop_back();
  }
  if (inherited.entries.empty() && TRY(is_empty(subject)))
    return listing.summary.empty() ? listing.opening + listing.closing : listing.summary;
  if (is_too_deep()) {
    if (subject.kind == Kind::RegExp) return listing.summary;
    std::string name = subject.prefix();
    name.pop_back();
    return paint(subject.name ? '[' + name + ']' : name, Style::Special);
  }

  if (open_.size() == kMaxNesting) {
    constexpr std::string_view kExcuse = "Inspection interrupted prematurely. Maximum call stack size exceeded.";
    return paint(fmt::format("[{}: {}]", subject.name.value_or("Object"), kExcuse), Style::Special);
  }

  open_.push_back(subject.object.payload());
  latest_depth_ = ++depth_;
  std::vector<std::string>& entries = listing.entries;
  TRY(add_contents(subject, listing));
  size_t first_sorted = subject.is_list() ? entries.size() : 0;
  for (PropertyKey key : subject.keys) entries.push_back(TRY(show_property(subject, subject.object, key)));
  std::ranges::move(inherited.entries, std::back_inserter(entries));
  open_.pop_back();

  if (to_boolean(options_.order)) TRY(sort(std::span(entries).subspan(first_sorted)));
  if (size_t reference = reference_to(subject.object)) {
    std::string mark = TRY(paint(fmt::format("<ref *{}>", reference), Style::Special));
    std::string& marked = options_.is_packed ? listing.opening : listing.summary;
    marked.insert(0, marked.empty() ? mark : mark + ' ');
  }
  if (subject.is_list() && options_.levels_on_one_line >= 1) {
    listing.element_count = entries.size() - (entries.size() > to_size(options_.max_items));
    listing.aligns_right = TRY(has_only_numbers(thread_, subject.object, entries.size()));
  }
  std::string text = TRY(finish(std::move(listing)));
  depth_--;
  return text;
}

Result<bool> Inspector::is_empty(const Subject& subject) {
  if (subject.keys.size() > 0) return false;
  switch (subject.kind) {
    case Kind::TypedArray: return !options_.shows_hidden && TRY(size_of(thread_, subject)) == 0;
    case Kind::Array:
    case Kind::Collection: return TRY(size_of(thread_, subject)) == 0;
    case Kind::WeakCollection:
    case Kind::Iterator:
    case Kind::Buffer:
    case Kind::View:
    case Kind::Promise:
    case Kind::Namespace: return false;
    default: return true;
  }
}

Result<std::string> Inspector::opening_of(const Subject& subject) {
  if (subject.kind == Kind::Arguments && subject.name == "Object") return std::string("[Arguments] {");
  if (subject.kind == Kind::Iterator) {
    auto kind = static_cast<CollectionIterator*>(as_instance(subject.object))->iteration_kind;
    std::string tag = subject.tag.empty() || subject.tag == subject.class_name ? "" : fmt::format("[{}] ", subject.tag);
    return fmt::format("{}[{} {}] {{", tag, subject.class_name.substr(0, 3),
                       kind == IterationKind::Entries ? "Entries" : "Iterator");
  }
  std::string bracket = subject.is_list() ? "[" : "{";
  bool is_usual = subject.name == (subject.kind == Kind::Array ? "Array" : "Object");
  if (is_usual && subject.tag.empty() && (subject.kind == Kind::Array || subject.kind == Kind::Plain)) return bracket;
  bool has_size = subject.is_list() || subject.kind == Kind::Collection;
  return subject.prefix(has_size ? fmt::format("({})", TRY(size_of(thread_, subject))) : "") + bracket;
}

Result<void> Inspector::sort(std::span<std::string> entries) {
  Array* texts = Array::create(thread_);
  for (const std::string& entry : entries) texts->append(thread_, from_utf8(thread_, entry));
  Value comparator = is_callable(options_.order) ? options_.order : Value::undefined();
  TRY(invoke(thread_, texts, PropertyKey::from_utf8(thread_, "sort"), {comparator}));
  for (size_t index = 0; index < entries.size(); index++)
    entries[index] = TRY(to_text(thread_, TRY(get_index(thread_, texts, index))));
  return {};
}

// For a listing at the current depth.
Result<std::string> Inspector::finish(Listing listing) {
  constexpr size_t kColumnsPerLevel = 4;
  double levels_inside = static_cast<double>(latest_depth_) - static_cast<double>(depth_);
  listing.may_be_one_line = options_.levels_on_one_line >= 1 && levels_inside < options_.levels_on_one_line;
  listing.line_width = to_size(options_.line_width);
  listing.max_columns = kColumnsPerLevel * to_size(options_.levels_on_one_line);
  listing.is_packed = options_.is_packed;
  if (listing.entries.empty()) listing.entries.emplace_back();  // Node leaves the spaces around nothing.
  std::string text = lay_out(std::move(listing), indentation_);
  if (text.size() > kMaxStringLength) return throw_range_error(thread_, "Invalid string length");
  bytes_made_ += text.size();
  if (bytes_made_ > kMaxBytesMade) options_.depth = -1;
  return text;
}

Result<std::string> inspect(Thread& thread, Value value, const InspectOptions& options) {
  return Inspector(thread, options).show(value);
}

}  // namespace weft::js::node
