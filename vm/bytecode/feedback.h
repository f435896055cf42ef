// What the interpreter and baseline code learn at an instruction. It is their inline cache and the optimizer's profile.
//
// The rule that keeps deoptimization from repeating: whatever makes an optimized guard fail is recorded here when the
// instruction runs again in a lower tier. Feedback counts shapes and code, but never a script's own objects.
#pragma once

#include "vm/object/function.h"
#include "vm/object/shape.h"

namespace weft {

// A set of tags.
using TagSet = uint32_t;
constexpr TagSet tag_bit(Tag tag) { return TagSet{1} << static_cast<unsigned>(tag); }

struct Profile {
  enum Event : uint8_t {
    kHook = 1,     // A metamethod was looked for, or an error raised.
    kMiss = 2,     // An index was outside the elements.
    kNilSlot = 4,  // An element was nil.
    kUnusual = 8,  // The instruction's own rare case: a long string, a fractional key, a value to close.
  };

  static constexpr uint8_t kMixedKinds = 0xff;

  void record(Value first, Value second) {
    left |= tag_bit(first.tag());
    right |= tag_bit(second.tag());
  }

  // Fast paths store to these and need not load. Each instruction says what they stand for.
  bool common;
  bool second_common;
  uint8_t events;
  uint8_t element_kind;  // Of a typed array, plus 1; or kMixedKinds.
  TagSet left, right;    // Operands that took any other path.
};

// Few operators ever meet a metatable, so those that do are listed apart.
struct HookSite {
  static constexpr size_t kMaxCount = 64;  // In one Code.

  const Profile* profile;
  Object* metatable;  // Null if there were several.
};

struct PropertyCase {
  // Only JavaScript has other than plain cases, and only a plain one is ever a cache's first.
  enum Kind : uint8_t {
    kPlain,
    kUncached,
    kCall,           // Of the getter or setter that is the inherited value.
    kOwnAccessor,    // Is in the slot.
    kInheritedSlot,  // The slot is in the inherited value, a prototype.
  };

  Shape* shape;
  union {
    Shape* next_shape;  // A store's, if it adds the slot.
    uint64_t inherited_payload;
  };
  int32_t offset;     // Of the slot: above 0 from the object, below 0 negated from its overflow array; 0 for none.
  Tag inherited_tag;  // A load's result when the slot is nil or missing; Absent until that is seen, and if unknown.
  bool replaces_nil;  // A store's.
  bool usable;        // Otherwise the case is only a record that the shape was seen.
  bool saw_nil;
  uint16_t new_overflow_capacity;  // Of a store that must first grow that array.
  Kind kind;
};

struct PropertyCache {
  static constexpr size_t kMaxCases = 8;

  PropertyCase first;  // A copy of the usable case that was added last, or has a null shape.
  PropertyCase* cases;
  uint8_t case_count;
  bool megamorphic;
  bool saw_hook;
  bool saw_array;  // JsGetLength has no case for one.
  TagSet receivers;
  const String* key;  // Where the name is in a register, the one that the cases are for. Uncounted.
};

struct CallCache {
  enum Seen : uint8_t {
    kScript = 1,
    kBuiltin = 2,
    kCallable = 4,
    kEntryIterator = 8,
    kIndexIterator = 16,
    kForeign = 32,        // A function of the other language.
    kForeignMethod = 64,  // The same, and the call is Lua's `o:m()`.
    kLazy = 128,          // A function that still held the stand-in for its code.
  };
  static constexpr size_t kMaxTargets = 4;

  const Executable* targets[kMaxTargets];
  uint32_t calls;
  uint8_t seen;
  bool megamorphic;
  uint8_t result_counts;  // Bit n: n open results were seen; bit 7: seven or more.
};

struct AllocationSite {
  Shape* shape;
  uint32_t element_capacity;
  uint16_t size_class;  // 0 while the site is still learning what its objects grow into.
  uint16_t samples;
  Object* previous;  // Uncounted: valid only during the epoch `previous_epoch`.
  uint64_t previous_epoch;
};

}  // namespace weft
