#include "vm/js/builtins/library.h"

#include <algorithm>

namespace weft::js {

void install_library(Thread& thread) {
  for (auto install : {install_number, install_bigint, install_math, install_date, install_string, install_regexp,
                       install_uri, install_json, install_map, install_set, install_weak_collections,
                       install_weak_references, install_array_buffers, install_data_view, install_typed_arrays}) {
    install(thread);
  }
}

Result<Object*> prototype_for_new(Thread& thread, Arguments arguments, Intrinsic fallback) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  return prototype_from_constructor(thread, arguments.new_target(), fallback);
}

Function& define_tagged_class(Thread& thread, Intrinsic id, const Native& native, std::span<const Native> methods) {
  auto [constructor, prototype] = define_constructor(thread, id, native);
  define_natives(thread, *prototype, methods);
  define_to_string_tag(thread, *prototype, native.name);
  return *constructor;
}

void define_iterator_prototype(Thread& thread, Intrinsic id, const NativeNext& next, const ObjectClass& object_class) {
  Object& prototype = *define_prototype(thread, id, Intrinsic::IteratorPrototype);
  define_native(thread, prototype, next);
  define_to_string_tag(thread, prototype, object_class.name);
}

Result<std::optional<uint64_t>> to_signed_index(Thread& thread, Value value, uint64_t length) {
  double index = TRY(to_integer_or_infinity(thread, value));
  if (index < 0) index += length;
  return index >= 0 && index < length ? std::optional(static_cast<uint64_t>(index)) : std::nullopt;
}

Result<uint64_t> to_clamped_index(Thread& thread, Value value, uint64_t length, uint64_t fallback) {
  if (value.is_integer()) return static_cast<uint64_t>(std::clamp<int64_t>(value.as_integer(), 0, length));
  if (value.is_undefined()) return fallback;
  return static_cast<uint64_t>(std::clamp<double>(TRY(to_integer_or_infinity(thread, value)), 0, length));
}

Result<int> to_radix(Thread& thread, Value value) {
  if (value.is_undefined()) return 10;
  double radix = TRY(to_integer_or_infinity(thread, value));
  if (radix < 2 || radix > 36) return throw_range_error(thread, "toString() radix must be between 2 and 36");
  return static_cast<int>(radix);
}

}  // namespace weft::js
