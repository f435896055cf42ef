// One call of `util.inspect`.
//
// An object is shown as a summary, such as "[Function: f]" or an error's stack, and a listing of its contents and
// properties. Either may be missing. layout.h then decides where the lines break.
#pragma once

#include "vm/js/builtins/builtins.h"
#include "vm/node/inspect.h"
#include "vm/node/layout.h"

namespace weft::js::node {

// The keys of `util.inspect.styles`.
enum class Style : uint8_t {
  Special,
  Number,
  BigInt,
  Boolean,
  Undefined,
  Null,
  String,
  Symbol,
  Date,
  RegExp,
  Module,
  Name
};

// What is known of an object before its contents are shown.
struct Subject {
  enum class Kind : uint8_t {
    Plain,
    Arguments,
    Namespace,
    Array,
    TypedArray,
    Collection,
    WeakCollection,
    Iterator,
    Buffer,
    View,
    Promise,
    Function,
    Error,
    RegExp,
    Date,
    Boxed,
    Foreign
  };

  bool is_list() const { return kind == Kind::Array || kind == Kind::TypedArray; }
  std::string prefix(std::string_view size = {}) const;  // Such as "Map(2) [tag] ".

  Value object;
  Kind kind = Kind::Plain;
  std::string_view class_name;      // The engine's.
  std::optional<std::string> name;  // Its constructor's. Nothing if it has no prototype.
  std::string tag;                  // Its Symbol.toStringTag, unless that is shown as a property.
  KeyList keys;                     // Without those of a list's elements.
};

class Inspector {
 public:
  Inspector(Thread& thread, const InspectOptions& options) : thread_(thread), options_(options) {}

  Result<std::string> show(Value value);
  Result<std::string> show_primitive(Value value);

 private:
  static constexpr size_t kIndentation = 2;

  // inspector.cpp
  Result<Value> call_custom(Value value, Value target);
  Result<std::string> show_proxy(Value proxy);
  Result<std::string> show_nested(Value value, size_t indentation = kIndentation);
  Result<std::string> show_object(Subject& subject);
  Result<std::string> opening_of(const Subject& subject);
  Result<bool> is_empty(const Subject& subject);
  Result<void> sort(std::span<std::string> entries);
  Result<std::string> finish(Listing listing);
  bool is_too_deep() const { return static_cast<double>(depth_) > options_.depth; }
  size_t reference_to(Value object) const;

  // subject.cpp
  Result<Subject> examine(Value object);
  Result<std::optional<std::string>> constructor_name_of(Value object);
  Result<void> collect_keys(Subject& subject);

  // primitives.cpp
  Result<std::string> paint(std::string text, Style style);
  Result<std::string> show_string(StringView units);
  Result<std::string> show_key(PropertyKey key, bool is_enumerable);

  // summaries.cpp
  Result<std::string> summarize(Subject& subject);
  Result<std::string> summarize_function(const Subject& subject);
  Result<std::string> summarize_boxed(const Subject& subject);
  Result<std::string> summarize_error(Subject& subject);
  Result<void> choose_error_keys(Subject& subject, std::string_view stack);
  Result<std::string> show_frames(Value error, std::string_view frames);
  Result<std::string> paint_frame(std::string_view frame);

  // contents.cpp
  Result<void> add_contents(const Subject& subject, Listing& listing);
  Result<void> add_elements(const Subject& subject, Listing& listing);
  Result<void> add_members(const Subject& subject, Listing& listing);
  Result<std::string> show_member(const Subject& subject, Value key, Value value);
  Result<std::string> show_bytes(Value buffer);
  Result<void> add_view_fields(const Subject& subject, Listing& listing);
  Result<void> add_inherited(const Subject& subject, Listing& listing);
  Result<std::string> show_property(const Subject& subject, Value holder, PropertyKey key);
  Result<std::string> show_accessor(Value receiver, const PropertyDescriptor& property);

  Thread& thread_;
  InspectOptions options_;
  size_t indentation_ = 0;
  size_t depth_ = 0;
  size_t latest_depth_ = 0;  // Of the object that was opened last.
  // The addresses of the objects that are being shown, and of those found to contain themselves.
  std::vector<uint64_t> open_, circular_;
  size_t bytes_made_ = 0;
  size_t bytes_held_ = 0;    // The text held by the entries of the objects that are being shown.
  bool shows_bytes_ = true;  // False for a typed array's buffer, since the elements already show its bytes.
};

size_t to_size(double number);                               // A limit, clamped to what can be counted.
std::string counted(uint64_t count, std::string_view what);  // "1 more item", "2 more items"
std::string text_of(Thread& thread, String* string);         // With its lone surrogates.
Result<std::string> to_text(Thread& thread, Value value);    // As `String(value)`.
Result<std::string> string_property(Thread& thread, Value object, PropertyKey key);  // Empty unless it is a string.
bool is_builtin_class(Value constructor);                                            // One of the language's own.

}  // namespace weft::js::node
