// A JavaScript object is an Instance: a weft::Object whose shape names a class and a prototype.
//
// Elements are always plain data, and nil is a hole. An object is kSparse, and has no elements, if it has any other
// indexed property, is not extensible, is a prototype, or was given a prototype that may answer for an index. So in any
// other object a hole inherits nothing, unless Agent::prototypes_have_indices. A store to one is then plain, though in
// an Array it may also have to raise the length.
//
// A class with internal slots is a subclass, made by `create` and recognised by `as`:
//
//   struct Date : Object { static const ObjectClass kClass; double time; };
//   constinit const ObjectClass Date::kClass = define_class<Date>("Date");
//
// It may have `void visit_references(gc::Visitor&)`, a destructor that touches no cell, and the three members
// `kWeakness`, `void trace_weakly(gc::Tracer&)` and `void clear_weak(gc::Verdict&)`, all for its own slots.
// Keep a value in a Slot; call Heap::will_change on the object before a plain pointer changes.
#pragma once

#include <new>
#include <type_traits>

#include "vm/js/runtime/value_list.h"
#include "vm/object/object.h"

namespace weft::js {

class Object;

Result<Object*> ordinary_get_prototype_of(Thread& thread, Value self);
Result<bool> ordinary_set_prototype_of(Thread& thread, Value self, Object* prototype);
Result<bool> ordinary_is_extensible(Thread& thread, Value self);
Result<bool> ordinary_prevent_extensions(Thread& thread, Value self);
Result<OwnProperty> ordinary_get_own_property(Thread& thread, Value self, PropertyKey key);
Result<bool> ordinary_delete(Thread& thread, Value self, PropertyKey key);
Result<KeyList> ordinary_own_keys(Thread& thread, Value self);
// This reads and writes only the object's own storage, and calls no exotic method.
Result<bool> ordinary_define_own_property(Thread& thread, Value self, PropertyKey key,
                                          const PropertyDescriptor& descriptor);
// These three go through the object's own get_own_property.
Result<bool> ordinary_has_property(Thread& thread, Value self, PropertyKey key);
Result<Value> ordinary_get(Thread& thread, Value self, PropertyKey key, Value receiver);
Result<bool> ordinary_set(Thread& thread, Value self, PropertyKey key, Value value, Value receiver);

// An exotic class replaces some of these. A null prototype is a null pointer.
struct InternalMethods {
  // Says which keys need these methods. Other keys are ordinary properties, and can be cached. Null means every key.
  bool (*is_exotic_key)(Thread&, PropertyKey) = nullptr;

  decltype(&ordinary_get_prototype_of) get_prototype_of = ordinary_get_prototype_of;
  decltype(&ordinary_set_prototype_of) set_prototype_of = ordinary_set_prototype_of;
  decltype(&ordinary_is_extensible) is_extensible = ordinary_is_extensible;
  decltype(&ordinary_prevent_extensions) prevent_extensions = ordinary_prevent_extensions;
  decltype(&ordinary_get_own_property) get_own_property = ordinary_get_own_property;
  decltype(&ordinary_define_own_property) define_own_property = ordinary_define_own_property;
  decltype(&ordinary_has_property) has_property = ordinary_has_property;
  decltype(&ordinary_get) get = ordinary_get;
  decltype(&ordinary_set) set = ordinary_set;
  decltype(&ordinary_delete) delete_property = ordinary_delete;
  decltype(&ordinary_own_keys) own_keys = ordinary_own_keys;
};

struct ObjectClass : InstanceClass {
  using VisitReferences = void (*)(Object&, gc::Visitor&);

  constexpr explicit ObjectClass(const char* name, const InternalMethods* methods = nullptr,
                                 VisitReferences visit_references = nullptr)
      : InstanceClass{name}, methods(methods), visit_references(visit_references) {}
  static const ObjectClass& of(const Shape& shape) {
    WEFT_ASSERT(shape.object_class != nullptr);
    return static_cast<const ObjectClass&>(*shape.object_class);
  }

  const InternalMethods* methods;  // Null unless it is exotic.
  VisitReferences visit_references;
  void (*destroy)(Object&) = nullptr;
  gc::Weakness weakness = gc::kStrong;
  void (*trace_weakly)(Object&, gc::Tracer&) = nullptr;
  void (*clear_weak)(Object&, gc::Verdict&) = nullptr;
};

// What an object stores under a key. The value is nil if there is nothing, and an Accessor with kAccessor.
struct StoredProperty {
  explicit operator bool() const { return !value.is_nil(); }

  Value value;
  Attributes attributes = kPlain;
};

class Object : public Instance {
 public:
  static const ObjectClass kClass;
  static constexpr uint32_t kDefaultInlineSlots = 4;
  // An index more than this far beyond the elements is stored in the hash part.
  static constexpr uint64_t kMaxGap = 1024;

  static Object* create(Thread& thread);  // As `{}`.
  static Object* create(Thread& thread, Object* prototype, uint32_t inline_capacity = kDefaultInlineSlots);
  static Object* with_shape(Thread& thread, Shape* shape);  // The caller fills every slot.
  // A shape without properties. The prototype may be null; if not, it is marked as being a prototype.
  static Shape* empty_shape(Thread& thread, const ObjectClass& object_class, Object* prototype,
                            uint32_t inline_capacity = 0);

  const ObjectClass& object_class() const { return ObjectClass::of(*shape); }
  Object* prototype() const { return static_cast<Object*>(shape->prototype); }
  bool has_kind(CellKind wanted) const { return kind == static_cast<uint8_t>(wanted); }
  // Null if the key is an ordinary one for this object.
  const InternalMethods* exotic_methods_for(Thread& thread, PropertyKey key) const {
    const InternalMethods* methods = object_class().methods;
    return methods && (!methods->is_exotic_key || methods->is_exotic_key(thread, key)) ? methods : nullptr;
  }

  // Direct access to storage. These check nothing, call nothing and bypass exotic methods, so they also suit private
  // names.
  StoredProperty find_own(PropertyKey key) const;
  void put_own(Thread& thread, PropertyKey key, Value value, Attributes attributes = kPlain);  // Adds or replaces.
  void add_own(Thread& thread, PropertyKey key, Value value, Attributes attributes = kPlain);  // It must be new.
  // The fast path for copying all of a source's properties into this empty object. Does nothing and gives false unless
  // both are ordinary objects of like shape, and the source has only plain properties in slots.
  bool copy_plain_names(Thread& thread, const Object& source);
  void remove_own(Thread& thread, PropertyKey key);
  StoredProperty peek(PropertyKey key) const;  // As find_own, but also searches the prototypes.
  bool can_add(PropertyKey key) const;
  void append_own_keys(Thread& thread, KeyList& keys) const;  // In the specification's order, without private names.
  void restrict_own(Thread& thread, Attributes added);        // Adds attributes to every property but the private ones.
  void set_prototype(Thread& thread, Object* prototype);
  void set_class(Thread& thread, const ObjectClass& object_class);  // Only while it has no names.
  void stop_extensions(Thread& thread);
  void make_sparse(Thread& thread);
  void use_as_prototype(Thread& thread);
  [[nodiscard]] bool resize_dense(Thread& thread, size_t capacity);      // False without memory.
  [[nodiscard]] bool grow_dense(Thread& thread, size_t least_capacity);  // Likewise, with room to spare.

 private:
  HashPart::Entry* find_entry(PropertyKey key) const;
  void add_flags(Space& space, uint8_t flags);
  void append_indices(Thread& thread, KeyList& keys) const;
  void add_entry(Space& space, PropertyKey key, Value value, Attributes attributes);
  void add_index(Thread& thread, uint64_t index, Value value, Attributes attributes);
  void add_name(Space& space, String* name, Value value, Attributes attributes);
  void move_names_to_hash(Space& space);
  void remove_slot(Space& space, uint32_t index);
  template <class Change>
  void rebuild_shape(Space& space, Change change);
};

// Also takes the receiver of a `new` call, and then gives new.target.
WEFT_INLINE Object* as_instance(Value value) {
  WEFT_ASSERT(value.is_instance() || value.is_new_target());
  return std::bit_cast<Object*>(value.payload());
}

template <class T>
constexpr ObjectClass define_class(const char* name, const InternalMethods* methods = nullptr) {
  ObjectClass result{name, methods};
  if constexpr (requires { &T::visit_references; })
    result.visit_references = [](Object& self, gc::Visitor& visitor) {
      static_cast<T&>(self).visit_references(visitor);
    };
  if constexpr (!std::is_trivially_destructible_v<T>) result.destroy = [](Object& self) { static_cast<T&>(self).~T(); };
  if constexpr (requires { &T::trace_weakly; }) {
    result.weakness = T::kWeakness;
    result.trace_weakly = [](Object& self, gc::Tracer& tracer) { static_cast<T&>(self).trace_weakly(tracer); };
    result.clear_weak = [](Object& self, gc::Verdict& verdict) { static_cast<T&>(self).clear_weak(verdict); };
  }
  return result;
}

void* allocate_cell(Thread& thread, size_t bytes);
void initialize_special(Thread& thread, Object& object, const ObjectClass& object_class, Object* prototype);

// Several classes may share one C++ type.
template <class T>
T* create(Thread& thread, Object* prototype, const ObjectClass& object_class = T::kClass) {
  T* object = new (allocate_cell(thread, sizeof(T))) T();
  initialize_special(thread, *object, object_class, prototype);
  return object;
}

// Null for any other value.
template <class T>
T* as(Value value) {
  if (!value.is_instance()) return nullptr;
  Object* object = as_instance(value);
  if constexpr (requires { T::kKind; })
    return object->has_kind(T::kKind) ? static_cast<T*>(object) : nullptr;
  else
    return &object->object_class() == &T::kClass ? static_cast<T*>(object) : nullptr;
}

// The tables, functions, userdata and threads of other languages are objects too.
constexpr bool is_foreign(Value value) {
  return value.is_object() || value.is_function() || value.is_userdata() || value.is_thread() || value.is_pointer();
}
constexpr bool is_object(Value value) { return value.is_instance() || is_foreign(value); }

// A Boolean, Number, String, Symbol or BigInt object. A String has a class of its own, with its indices and length.
struct PrimitiveObject : Object {
  static const ObjectClass kClass, kStringClass;

  static PrimitiveObject* create(Thread& thread, Value primitive, Object* prototype);
  // What a value wraps, or the value itself if it is no such object.
  static Value unwrap(Value value);
  void visit_references(gc::Visitor& visitor) { visitor.slot(primitive); }

  Slot primitive;
};

}  // namespace weft::js
