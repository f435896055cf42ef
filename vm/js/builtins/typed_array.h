// What the files of the typed arrays' built-ins share. One function serves all kinds of element.
#pragma once

#include "vm/js/builtins/library.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js {

Result<TypedArray*> to_typed_array(Thread& thread, Value value);
Result<TypedArray*> validate_typed_array(Thread& thread, Value value);  // Also checks that it is in bounds.

// #typedarray-species-create. A single argument is a length, which the result must have at least.
Result<TypedArray*> create_by_species(Thread& thread, TypedArray& exemplar, std::initializer_list<Value> arguments);
Result<TypedArray*> clone_typed_array(Thread& thread, TypedArray& original);  // With the usual prototype.

// These copy into the target from `offset` on. The target must have room.
Result<void> copy_elements(Thread& thread, TypedArray& target, uint64_t offset, TypedArray& source);
Result<void> copy_array_like(Thread& thread, TypedArray& target, uint64_t offset, Value source, uint64_t length);

void install_byte_codecs(Thread& thread);  // Base64 and hexadecimal, for Uint8Array.

Result<Value> sort_typed_array(Thread& thread, TypedArray& array, Value comparator);  // Gives the array.

}  // namespace weft::js
