// A shape says which names an object keeps in which slots, and what its metatable does, so that one comparison proves
// both. Of the metatable it records only a Behavior, which many metatables share: `setmetatable(o, {__index = Class})`
// gives all instances one shape.
//
// Slots are only ever added: a name keeps its slot for the object's life, nil or not.
#pragma once

#include "vm/object/value.h"

namespace weft {

// The fields of a metatable that fast paths must know to be absent. A language gives them their names.
enum class Hook : uint8_t { Index, NewIndex, Equal, Length, Finalize, Mode, Protect };
inline constexpr size_t kHookCount = 7;
constexpr uint8_t hook_bit(Hook hook) { return static_cast<uint8_t>(1U << static_cast<unsigned>(hook)); }

// The hooks that a metatable may have, and its prototype (its Index field, if that is an object). When a metatable in
// use outgrows its behavior, the behavior is retired: its dependents are invalidated, its shapes claim every hook and
// no prototype, and their objects move to a true shape in Object::refresh_shape.
class Behavior;

class Shape : public gc::Cell {
 public:
  static constexpr uint32_t kMaxInlineSlots = 64;
  static constexpr int32_t kNoSlot = -1;

  enum Flag : uint8_t {
    kHasMetatable = 1,
    kHashedNames = 2,  // Names that the shape lacks may be in the hash part.
    kIsMetatable = 4,  // Stores to hooks must be noticed.
    kWatched = 8,      // The shape is one object's own, grows in place, and stores to names must be noticed.
    kRetired = 16,     // Its behavior is retired: cache nothing on it.
  };

  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool may_have(Hook hook) const { return (hooks & hook_bit(hook)) != 0; }
  int32_t find(const String* name) const;
  String* name_at(uint32_t slot) const;

  uint8_t hooks;
  uint8_t flags;
  uint16_t inline_capacity;  // Later slots are in the object's overflow array.
  uint32_t slot_count;
  Behavior* behavior;  // Null without a metatable.
};

}  // namespace weft
