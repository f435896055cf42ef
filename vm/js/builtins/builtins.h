// All that a file of built-ins needs. It declares its functions in static tables, and installs them:
//
//   constexpr Native kConstructor("Boolean", construct_boolean, 1);
//   constexpr Native kMethods[] = {{"Boolean.prototype.valueOf", value_of, 0}, {"get Boolean.prototype.x", x}};
//   auto [constructor, prototype] = define_constructor(thread, Intrinsic::Boolean, kConstructor);
//   define_natives(thread, *prototype, kMethods);
#pragma once

#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/iteration.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {

struct BuiltinClass {
  Function* constructor;
  Object* prototype;
};

struct ClassOptions {
  Intrinsic parent = Intrinsic::Object;  // The constructor that it extends.
  Object* prototype = nullptr;           // Set this if the prototype is no ordinary object.
  bool is_global = true;
  Attributes constructor_attributes = kHidden;  // Of the prototype's `constructor`.
};

// Makes a constructor and its prototype, records both as intrinsics, links them to each other, and names the
// constructor in the global object.
BuiltinClass define_constructor(Thread& thread, Intrinsic id, const Native& native, const ClassOptions& options = {});
Object* define_prototype(Thread& thread, Intrinsic id, Intrinsic parent);  // For a prototype without a constructor.
Object* define_namespace(Thread& thread, std::string_view name);           // A global such as Math, with its tag.

// The property's key comes from the native's name. A name that begins with "get " or "set " makes half of an accessor.
Function* define_native(Thread& thread, Object& holder, const Native& native, Attributes attributes = kHidden);
void define_natives(Thread& thread, Object& holder, std::span<const Native> natives);
void define_value(Thread& thread, Object& holder, std::string_view name, Value value, Attributes attributes = kHidden);
void define_alias(Thread& thread, Object& holder, PropertyKey alias, std::string_view original);
void define_to_string_tag(Thread& thread, Object& holder, std::string_view tag);
void define_species(Thread& thread, Object& constructor);

Result<Value> return_receiver(Thread& thread, Arguments arguments);

// The realm calls these in this order. Each is in the file that its name suggests.
void install_object(Thread& thread);
void install_function(Thread& thread);
void install_errors(Thread& thread);
void install_symbol(Thread& thread);
void install_boolean(Thread& thread);
void install_iterator(Thread& thread);
void install_array(Thread& thread);
void install_promise(Thread& thread);
void install_reflect(Thread& thread);
void install_proxy(Thread& thread);
void install_global(Thread& thread);  // globalThis, undefined, NaN, Infinity, eval, isNaN and isFinite.
// generators.cpp: the three kinds of function, their prototypes, and the methods of AsyncIteratorPrototype.
void install_generators(Thread& thread);
// library.cpp: String, Number with parseInt and parseFloat, and all the rest.
void install_library(Thread& thread);

void detach_array_buffer(Thread& thread, Value buffer);  // For $262. Does nothing to another value.

}  // namespace weft::js
