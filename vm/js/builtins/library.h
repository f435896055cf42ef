// The built-ins for data. install_library calls these; each is in the file that its name suggests.
#pragma once

#include "vm/js/builtins/builtins.h"

namespace weft::js {

void install_number(Thread& thread);
void install_bigint(Thread& thread);
void install_math(Thread& thread);
void install_date(Thread& thread);
void install_string(Thread& thread);
void install_string_search(Thread& thread, Object& prototype);
void install_string_unicode(Thread& thread, Object& prototype);
void install_string_html(Thread& thread, Object& prototype);
void install_regexp(Thread& thread);
void install_uri(Thread& thread);
void install_json(Thread& thread);
void install_map(Thread& thread);
void install_set(Thread& thread);
void install_weak_collections(Thread& thread);
void install_weak_references(Thread& thread);
void install_array_buffers(Thread& thread);
void install_data_view(Thread& thread);
void install_typed_arrays(Thread& thread);
void install_typed_array_prototype(Thread& thread, Object& prototype);
void install_typed_array_iteration(Thread& thread, Object& prototype);

// The prototype for what a constructor makes. Throws if it was called without `new`.
Result<Object*> prototype_for_new(Thread& thread, Arguments arguments, Intrinsic fallback);

// A constructor whose prototype has these methods, and its name for a tag.
Function& define_tagged_class(Thread& thread, Intrinsic id, const Native& native, std::span<const Native> methods);

// For the iterators of a class whose name is their tag.
void define_iterator_prototype(Thread& thread, Intrinsic id, const NativeNext& next, const ObjectClass& object_class);

inline Value create_pair(Thread& thread, Value first, Value second) {
  const Value pair[] = {first, second};
  return Array::create(thread, pair);
}

// The argument of `at`: an index that counts from the end if it is negative. Nothing if it is out of range.
Result<std::optional<uint64_t>> to_signed_index(Thread& thread, Value value, uint64_t length);

// An argument that is clamped to 0..length. Undefined gives the fallback.
Result<uint64_t> to_clamped_index(Thread& thread, Value value, uint64_t length, uint64_t fallback);

Result<int> to_radix(Thread& thread, Value value);  // For toString.

inline Result<Value> ascii_value(Thread& thread, std::string_view text) { return make_string(thread, text); }

}  // namespace weft::js
