// The entries of a listing: elements, members, bytes and properties.
#include <fmt/core.h>

#include <algorithm>

#include "vm/js/builtins/collections.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/node/inspect/inspector.h"

namespace weft::js::node {
namespace {

using Kind = Subject::Kind;

std::string more_items(uint64_t count) { return "... " + counted(count, "more item"); }

// The lowest index from `start` on that the list has, or its length. The keys are asked for only at a hole.
Result<uint64_t> next_index(Thread& thread, Value list, uint64_t start, uint64_t length, std::optional<KeyList>& keys) {
  if (TRY(has_own_property(thread, list, PropertyKey::from_index(start)))) return start;
  if (!keys) keys = TRY(own_keys(thread, list));
  size_t low = 0, high = keys->size();
  while (low < high) {
    size_t middle = (low + high) / 2;
    bool is_before = (*keys)[middle].is_index() && (*keys)[middle].index() <= start;
    (is_before ? low : high) = middle + is_before;
  }
  return low < keys->size() && (*keys)[low].is_index() ? std::min((*keys)[low].index(), length) : length;
}

}  // namespace

Result<void> Inspector::add_contents(const Subject& subject, Listing& listing) {
  std::vector<std::string>& entries = listing.entries;
  switch (subject.kind) {
    case Kind::Array: return add_elements(subject, listing);
    case Kind::TypedArray:
      TRY(add_elements(subject, listing));
      return options_.shows_hidden ? add_view_fields(subject, listing) : Result<void>();
    case Kind::View: return add_view_fields(subject, listing);
    case Kind::WeakCollection:
      if (options_.shows_hidden) return add_members(subject, listing);
      entries.push_back(TRY(paint("<items unknown>", Style::Special)));
      return {};
    case Kind::Collection:
    case Kind::Iterator: return add_members(subject, listing);
    case Kind::Buffer:
      if (std::exchange(shows_bytes_, true)) entries.push_back(TRY(show_bytes(subject.object)));
      entries.push_back("byteLength: " + TRY(show(index_value(ArrayBuffer::from(subject.object)->byte_length))));
      return {};
    case Kind::Promise: break;
    default: return {};
  }
  const Promise& promise = *as<Promise>(subject.object);
  if (promise.status == Promise::Status::Pending) {
    entries.push_back(TRY(paint("<pending>", Style::Special)));
  } else {
    bool is_rejected = promise.status == Promise::Status::Rejected;
    std::string label = is_rejected ? TRY(paint("<rejected>", Style::Special)) + ' ' : "";
    entries.push_back(label + TRY(show_nested(promise.result.get())));
  }
  return {};
}

Result<void> Inspector::add_elements(const Subject& subject, Listing& listing) {
  const TypedArray* typed = TypedArray::from(subject.object);
  uint64_t length = typed ? typed->length : TRY(length_of_array_like(thread_, subject.object)), index = 0;
  std::optional<KeyList> keys;
  while (index < length && listing.entries.size() < to_size(options_.max_items)) {
    TRY(poll(thread_));
    if (uint64_t next = TRY(next_index(thread_, subject.object, index, length, keys)); next > index) {
      listing.entries.push_back(TRY(paint('<' + counted(next - index, "empty item") + '>', Style::Undefined)));
      index = next;
      continue;
    }
    OwnProperty element = TRY(get_own_property(thread_, subject.object, PropertyKey::from_index(index++)));
    if (element && element->is_accessor())
      listing.entries.push_back(TRY(show_accessor(subject.object, *element)));
    else
      listing.entries.push_back(TRY(show_nested(element ? element->value : Value::undefined())));
  }
  if (index < length) listing.entries.push_back(more_items(length - index));
  return {};
}

// Of a Map or a Set, weak or not, or what an iterator of one has left.
Result<void> Inspector::add_members(const Subject& subject, Listing& listing) {
  auto* iterator =
      subject.kind == Kind::Iterator ? static_cast<CollectionIterator*>(as_instance(subject.object)) : nullptr;
  Collection* collection = iterator ? iterator->collection : static_cast<Collection*>(as_instance(subject.object));
  if (!collection) return {};
  // They are copied first, since showing one may change the collection.
  ValueList members;
  uint64_t left_out = 0;
  OrderedTable::Cursor cursor = iterator ? iterator->cursor : OrderedTable::Cursor();
  while (const OrderedTable::Entry* entry = cursor.next(collection->table)) {
    if (members.size() / 2 >= to_size(options_.max_items)) {
      left_out++;
      continue;
    }
    for (Value value : {entry->key.get(), entry->value.get()}) members.append(thread_, value);
  }
  for (size_t index = 0; index < members.size(); index += 2)
    listing.entries.push_back(TRY(show_member(subject, members[index], members[index + 1])));
  if (subject.kind == Kind::WeakCollection) std::ranges::sort(listing.entries);
  if (left_out > 0) listing.entries.push_back(more_items(left_out));
  return {};
}

Result<std::string> Inspector::show_member(const Subject& subject, Value key, Value value) {
  bool has_values = subject.class_name.find("Map") != std::string_view::npos;
  if (!has_values) value = key;
  if (subject.kind != Kind::Iterator) {
    std::string text = TRY(show_nested(key));
    return has_values ? text + " => " + TRY(show_nested(value)) : text;
  }
  IterationKind kind = static_cast<CollectionIterator*>(as_instance(subject.object))->iteration_kind;
  if (kind != IterationKind::Entries) return show_nested(kind == IterationKind::Keys ? key : value);
  Listing pair{.opening = "[", .closing = "]"};
  for (Value part : {key, value}) pair.entries.push_back(TRY(show_nested(part)));
  indentation_ += kIndentation;
  std::string text = TRY(finish(std::move(pair)));
  indentation_ -= kIndentation;
  return text;
}

Result<std::string> Inspector::show_bytes(Value value) {
  const ArrayBuffer& buffer = *ArrayBuffer::from(value);
  if (buffer.is_detached()) return paint("(detached)", Style::Special);
  std::span shown(buffer.data, std::min<size_t>(buffer.byte_length, to_size(options_.max_items)));
  std::string text;
  for (uint8_t byte : shown) text += fmt::format("{}{:02x}", text.empty() ? "" : " ", byte);
  if (shown.size() < buffer.byte_length) text += " ... " + counted(buffer.byte_length - shown.size(), "more byte");
  return fmt::format("{}: <{}>", TRY(paint("[Uint8Contents]", Style::Special)), text);
}

Result<void> Inspector::add_view_fields(const Subject& subject, Listing& listing) {
  const auto& view = static_cast<const BufferView&>(*as_instance(subject.object));
  auto add = [&](std::string_view name, const std::string& text) {
    listing.entries.push_back(subject.is_list() ? fmt::format("[{}]: {}", name, text)
                                                : fmt::format("{}: {}", name, text));
  };
  if (subject.is_list()) {
    add("BYTES_PER_ELEMENT", TRY(show(index_value(element_size(view.element_kind)))));
    add("length", TRY(show(index_value(view.length))));
  }
  add("byteLength", TRY(show(index_value(view.byte_length()))));
  add("byteOffset", TRY(show(index_value(view.byte_offset))));
  shows_bytes_ = !subject.is_list();
  add("buffer", TRY(show_nested(view.buffer)));
  shows_bytes_ = true;
  return {};
}

// What the nearest prototypes of the program's own classes have besides methods.
Result<void> Inspector::add_inherited(const Subject& subject, Listing& listing) {
  constexpr int kMaxPrototypes = 3;
  Object* seen = Object::create(thread_, nullptr);
  Object* link = as_instance(subject.object)->prototype();
  for (int count = 0; link && count < kMaxPrototypes; count++, link = link->prototype()) {
    if (is_builtin_class(link->find_own(names(thread_).constructor).value)) break;
    for (PropertyKey key : TRY(own_keys(thread_, link))) {
      if (key == names(thread_).constructor || seen->find_own(key)) continue;
      seen->put_own(thread_, key, Value::null());
      OwnProperty property = TRY(get_own_property(thread_, link, key));
      if (!property || is_callable(property->value) || TRY(has_own_property(thread_, subject.object, key))) continue;
      std::string text = TRY(show_property(subject, link, key));
      listing.entries.push_back(options_.has_colors ? "\x1b[2m" + text + "\x1b[22m" : text);
    }
  }
  return {};
}

Result<std::string> Inspector::show_property(const Subject& subject, Value holder, PropertyKey key) {
  if (subject.kind == Kind::Namespace && attempt(thread_, [&] { return get(thread_, holder, key); }).is_abrupt)
    return TRY(show_key(key, true)) + ": " + TRY(paint("<uninitialized>", Style::Special));
  OwnProperty property = TRY(get_own_property(thread_, holder, key));
  if (!property) property = PropertyDescriptor::of(TRY(get(thread_, holder, key)));
  std::string name = TRY(show_key(key, property->is_enumerable()));
  if (property->is_accessor()) return name + ": " + TRY(show_accessor(subject.object, *property));
  if (!options_.is_packed || subject.is_list()) return name + ": " + TRY(show_nested(property->value));

  // In the packed layout, a long value starts on a line of its own.
  constexpr size_t kPackedIndentation = 3;
  std::string text = TRY(show_nested(property->value, kPackedIndentation));
  bool is_long = display_width(text) > to_size(options_.line_width);
  return name + (is_long ? ":\n" + std::string(indentation_ + kPackedIndentation, ' ') : ": ") + text;
}

Result<std::string> Inspector::show_accessor(Value receiver, const PropertyDescriptor& property) {
  using enum InspectOptions::Getters;
  bool has_setter = !property.setter.is_undefined();
  if (property.getter.is_undefined()) return has_setter ? paint("[Setter]", Style::Special) : show(Value::undefined());
  std::string label = has_setter ? "[Getter/Setter" : "[Getter";
  if (options_.getters != All && options_.getters != (has_setter ? WithSetter : ReadOnly))
    return paint(label + ']', Style::Special);

  Completion got = attempt(thread_, [&] { return call(thread_, property.getter, receiver); });
  if (!got.is_abrupt && is_object(got.value))
    return TRY(paint(label + ']', Style::Special)) + ' ' + TRY(show_nested(got.value));
  std::string text;
  if (got.is_abrupt) {
    Value message = is_object(got.value) ? TRY(get(thread_, got.value, names(thread_).message)) : got.value;
    text = fmt::format("<Inspection threw ({})>", TRY(to_text(thread_, message)));
  } else {
    text = TRY(show_nested(got.value));
  }
  return TRY(paint(label + ':', Style::Special)) + ' ' + text + TRY(paint("]", Style::Special));
}

}  // namespace weft::js::node
