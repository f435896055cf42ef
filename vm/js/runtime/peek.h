// Lookups that run no script and raise no error, and that need no current realm. Optimized code calls them directly,
// and slow paths try them first. Each gives nil where it would have to call an accessor or an exotic object's methods.
#pragma once

#include "vm/js/runtime/array.h"

namespace weft::js {

Value peek_value(Thread& thread, Value base, Value key);             // base[key]
Value peek_presence(Thread& thread, Object& object, Value key);      // key in object
Value peek_own_presence(Thread& thread, Object& object, Value key);  // Object.hasOwn(object, key)
Value peek_inheritance(Value value, const Object* prototype);        // prototype.isPrototypeOf(value)
Value peek_instance_of(Thread& thread, Value value, Value target);   // value instanceof target

// The slot in which every ordinary object of this shape keeps the named value, or one of these two constants.
inline constexpr int64_t kSurelyNotOwn = -1, kUnknownSlot = -2;
int64_t find_value_slot(const Shape* shape, String* name);

// The enumerable names of an object that has no indices and keeps all its names in slots. Null for any other object.
// All objects of the shape share the Array, so no script may see it.
Array* peek_own_names(Thread& thread, Object& object);
bool inherits_no_keys(Thread& thread, Object& object);    // True only if for-in surely finds no inherited key.
Array* peek_keys_for_in(Thread& thread, Object& object);  // Its own names, if it inherits none.

}  // namespace weft::js
