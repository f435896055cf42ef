// A shape says which names an object keeps in which slots, and what its metatable does, so that one comparison proves
// both. Of the metatable it records only a Behavior, which many metatables share: `setmetatable(o, {__index = Class})`
// gives all instances one shape.
//
// In a table, slots are only ever added: a name keeps its slot for the object's life, nil or not. The metatable has a
// slot too, from the time that the table first has one, under a name that no script can spell.
//
// For an Instance the shape itself says what the prototype is. It also proves the class, whether the object is
// extensible, and the attributes of each name. Its slots are never nil.
#pragma once

#include <algorithm>
#include <memory>

#include "vm/object/name_table.h"

namespace weft {

// A field of a metatable that overrides an operation, so that fast paths must know it to be absent. A language gives
// each one its name.
enum class Override : uint8_t { Index, NewIndex, Equal, Length, Finalize, Mode, Protect };
inline constexpr size_t kOverrideCount = 7;
constexpr uint8_t override_bit(Override which) { return static_cast<uint8_t>(1U << static_cast<unsigned>(which)); }
static_assert(kOverrideCount <= String::kOverrideNumber);

// How a property differs from one that an assignment makes.
using Attributes = uint8_t;
enum Attribute : Attributes { kPlain = 0, kReadOnly = 1, kHidden = 2, kPermanent = 4, kAccessor = 8 };

// What kind of Instance an object is. A language derives its own type from this, with what it needs to know.
struct InstanceClass {
  const char* name;
};

// The overrides that a metatable may have, and its prototype (its Index field, if that is an object). When either
// changes in a metatable that is in use, the behavior is retired: its dependents are invalidated, and its shapes claim
// every override and no prototype. Their objects move to an accurate shape in Object::refresh_shape.
class Behavior;
class Object;
class Watch;

class Shape : public gc::Cell {
 public:
  static constexpr uint32_t kMaxInlineSlots = 64;
  static constexpr uint32_t kMaxSharedSlots = 1024;  // Later names go to the hash part.
  static constexpr uint32_t kMaxWatchedSlots = 1024;
  static constexpr int32_t kNoSlot = -1;
  static constexpr uint16_t kNoMetatableSlot = UINT16_MAX;

  enum Flag : uint8_t {
    kHasMetatable = 1,
    kHashedNames = 2,  // Names that the shape lacks may be in the hash part.
    kIsMetatable = 4,  // Stores to overrides must be noticed.
    kWatched = 8,      // The shape is one object's own, grows in place, and stores to names must be noticed.
    kRetired = 16,     // Its behavior is retired: cache nothing on it.
    // Of an Instance.
    kIsPrototype = 32,
    kNotExtensible = 64,
    kSparse = 128,  // It never has elements: every index is in the hash part, so no fast path stores to one.
    // A table uses the same bits for these flags, which say how other languages see it.
    kList = 32,
    kSettled = 64,  // kList is not to change.
  };

  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool may_have(Override which) const { return (overrides & override_bit(which)) != 0; }
  int32_t find(const String* name) const { return name_filter & filter_bit(name) ? search(name) : kNoSlot; }
  String* name_at(uint32_t slot) const { return names->names()[slot]; }
  Attributes attributes_at(uint32_t slot) const { return names->attributes_at(slot); }
  bool lacks_metatable_slot() const { return object_class == nullptr && metatable_slot == kNoMetatableSlot; }
  uint32_t overflow_capacity() const {
    return slot_count <= inline_capacity ? 0 : std::max(4U, std::bit_ceil(slot_count - inline_capacity));
  }

  uint8_t overrides;
  uint8_t flags;
  uint16_t inline_capacity;  // Later slots are in the object's annex.
  uint32_t slot_count;
  // An Instance's prototype. The shape does not keep it alive: each object that has the shape does.
  Object* prototype;
  Behavior* behavior;                 // Null without a metatable.
  Watch* watch;                       // Owned. Not null only in the present shape of a watched object.
  const InstanceClass* object_class;  // Null for a table.
  // A language's cached list of the names, or null. Shapes count as acyclic, so nothing in it may lead back here.
  gc::Cell* listed_names;

  uint8_t named_overrides;  // The overrides that have a slot here.
  uint16_t index_slot;      // The slot of the Index override, if that is in `named_overrides`.
  uint16_t metatable_slot = kNoMetatableSlot;

 private:
  friend class Behavior;
  friend class ShapeTree;

  static uint64_t filter_bit(const String* name) { return uint64_t{1} << (name->cached_hash >> 26); }
  int32_t search(const String* name) const {
    uint32_t slot = names->find(name);
    return slot < slot_count ? static_cast<int32_t>(slot) : kNoSlot;
  }

  uint16_t transition_count;
  uint64_t name_filter;  // Settles most searches for a name that is not here.
  std::shared_ptr<NameTable> names;
  Shape* parent;  // The same without its last name. Null in an empty shape and in a watched one.
  Shape* previous_of_behavior;
  Shape* next_of_behavior;
};

}  // namespace weft
