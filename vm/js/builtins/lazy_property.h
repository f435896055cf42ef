// A host may put off making a property's value. It defines an accessor whose getter and setter are one native, with
// the name below, which turns the property into plain data when it is first called. A program that asks for the
// descriptor must see only the data.
#pragma once

#include "vm/js/builtins/builtins.h"

namespace weft::js {

inline constexpr char kLazyAccessorName[] = "<lazy>";

// Some of the language's own globals are made in that way too, with their intrinsics.
void install_lazy_globals(Thread& thread);
Object* lazy_intrinsic(Thread& thread, Realm& realm, Intrinsic id);  // Makes the intrinsic if it is still null.

// Each fills in the intrinsics that its name suggests, but names no global.
void install_suppressed_error(Thread& thread);
void install_disposable_stacks(Thread& thread);
void install_atomics(Thread& thread);

// As get_own_property, but first turns a lazy property into plain data.
inline Result<OwnProperty> get_settled_property(Thread& thread, Value object, PropertyKey key) {
  OwnProperty property = TRY(get_own_property(thread, object, key));
  if (!property || !property->is_accessor() || !property->getter.is_identical(property->setter)) return property;
  Function* getter = as<Function>(property->getter);
  if (!getter || !getter->native() || std::string_view(getter->native()->name) != kLazyAccessorName) return property;
  TRY(call(thread, getter, object));
  return get_own_property(thread, object, key);
}

}  // namespace weft::js
