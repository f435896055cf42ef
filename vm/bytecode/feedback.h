// What the interpreter and baseline code learn at an instruction. It is their inline cache and the optimizer's profile.
//
// The rule that keeps deoptimization from repeating: whatever makes an optimized guard fail is recorded here when the
// instruction runs again in a lower tier.
//
// Feedback keeps alive the shapes and the code that it mentions. It holds no counted reference to a script's own
// objects, so it never delays a finalizer.
#pragma once

#include "vm/bytecode/instruction.h"
#include "vm/object/function.h"
#include "vm/object/shape.h"

namespace weft {

struct Profile {
  static constexpr FeedbackKind kKind = FeedbackKind::Profile;

  enum Event : uint8_t {
    kOverride = 1,  // A metamethod was looked for, or an error raised.
    kMiss = 2,      // An index was outside the elements.
    kNilSlot = 4,   // An element was nil.
    kUnusual = 8,   // The instruction's own rare case: a long string, a fractional key, a value to close.
  };

  static constexpr uint8_t kMixedKinds = 0xff;

  void record(Value first, Value second) {
    left |= tag_bit(first.tag());
    right |= tag_bit(second.tag());
  }

  // In an instruction that handles a list of values, `element_kind` holds their count plus 1.
  void record_count(size_t count) {
    bool is_same = count < kMixedKinds - 1 && (element_kind == 0 || element_kind == count + 1);
    element_kind = is_same ? static_cast<uint8_t>(count + 1) : kMixedKinds;
  }

  // In an instruction that indexes another language's object, `element_kind` holds the loaded value's tag plus 1.
  void record_foreign_element(Value value) { record_count(static_cast<size_t>(value.tag())); }

  // An instruction has up to two usual cases, which the comment on its definition names. Its fast path records that one
  // of them ran with a single store.
  bool common;
  bool second_common;
  uint8_t events;
  uint8_t element_kind;  // Of a typed array, plus 1; or kMixedKinds.
  TagSet left, right;    // The tags of the operands in every other case.
};

// The metatable that an instruction has met. Few operators ever meet one, so this is kept apart from the Profile.
struct OverrideSite {
  static constexpr size_t kMaxCount = 64;  // In one Code.

  const Profile* profile;
  Object* metatable;     // Null if there were several.
  uint16_t inline_slot;  // The inline slot in which every table had it, or Shape::kNoMetatableSlot.
};

struct PropertyCase {
  // The common instructions make only plain cases. Only a plain one is ever a cache's `first`.
  enum Kind : uint8_t {
    kPlain,
    kUncached,
    kCall,           // The inherited value is a getter or a setter, to be called.
    kOwnAccessor,    // The slot holds a getter and a setter.
    kInheritedSlot,  // The inherited value is a prototype, and the slot is in that.
  };

  Shape* shape;
  union {
    Shape* next_shape;  // A store's, if it adds the slot.
    uint64_t inherited_payload;
  };
  // Where the slot is, in bytes. If positive, it counts from the object. If negative, its magnitude counts from the
  // object's annex. Zero means that the shape has no such slot.
  int32_t offset;
  // With the payload above, what a load gives if the slot is nil or missing. Absent while that is not known.
  Tag inherited_tag;
  bool replaces_nil;  // Whether a store may overwrite nil with no further test.
  bool usable;        // Otherwise the case is only a record that the shape was seen.
  bool saw_nil;
  uint16_t new_overflow_capacity;  // Of a store that must first grow the annex.
  Kind kind;
};

struct PropertyCache {
  static constexpr FeedbackKind kKind = FeedbackKind::Property;
  static constexpr size_t kMaxCases = 8;

  PropertyCase first;  // A copy of the usable case that was added last, or has a null shape.
  PropertyCase* cases;
  uint8_t case_count;
  bool megamorphic;
  bool saw_override;
  bool saw_array;  // A load of `length` met an array, which has no slot for it and so no case.
  TagSet receivers;
  const String* key;  // If the name comes from a register: the name that the cases are for. Not reference-counted.
};

struct CallCache {
  static constexpr FeedbackKind kKind = FeedbackKind::Call;

  enum Seen : uint8_t {
    kScript = 1,
    kBuiltin = 2,
    kCallable = 4,
    kEntryIterator = 8,
    kIndexIterator = 16,
    kForeign = 32,        // A function of another language.
    kForeignMethod = 64,  // The same, called as a method: its first argument is the receiver.
    kLazy = 128,          // A function that still held the stand-in for its code.
  };
  static constexpr size_t kMaxTargets = 4;

  const Executable* targets[kMaxTargets];
  uint32_t calls;
  uint8_t seen;
  bool megamorphic;
  uint8_t result_counts;  // Bit n: n open results, or n spread arguments, were seen; bit 7: seven or more.
};

struct AllocationSite {
  static constexpr FeedbackKind kKind = FeedbackKind::Allocation;

  Shape* shape;
  uint32_t element_capacity;
  uint16_t size_class;  // 0 while the site is still learning what its objects grow into.
  uint16_t samples;
  Object* previous;  // The last object made here. Not reference-counted, so valid only in the epoch `previous_epoch`.
  uint64_t previous_epoch;
};

// How often a Count has run. Unlike other feedback, optimized code updates it too.
struct Counter {
  static constexpr FeedbackKind kKind = FeedbackKind::Counter;

  uint64_t count;
};

}  // namespace weft
