// Names for memory. It is divided into families that never overlap, so a write to one leaves what is known of the
// others. A family is known by its address.
#pragma once

#include "jit/graph/type.h"
#include "vm/object/object.h"
#include "vm/object/string.h"
#include "vm/stack/frame_layout.h"

namespace weft::jit {

struct Family {
  const char* name;
};

namespace family {
inline constexpr Family kProperties{"properties"};  // Named slots. Those of different names never overlap either.
inline constexpr Family kElements{"elements"};
inline constexpr Family kBoxes{"boxes"};
inline constexpr Family kBorders{"borders"};         // What Object::border gives. It changes with the elements.
inline constexpr Family kValueStack{"value_stack"};  // Registers, arguments and frame headers.
inline constexpr Family kRawMemory{"raw_memory"};    // Untagged elements, as in a typed array.
inline constexpr Family kHelpersOwn{"helpers_own"};  // What only helpers see, such as a random generator or a profile.
inline constexpr Family kCounters{"counters"};       // Of coverage.
inline constexpr Family kEverything{"everything"};   // The only family that overlaps the others.
}  // namespace family

// One member of a C++ structure. Each is a family of its own.
struct Field : Family {
  enum Rule : uint8_t {
    kMutable,
    kImmutable,  // It never changes once its structure has been made.
    kCounted,    // It points to a cell, so a store needs Heap::will_change.
    kInFrame,    // It is on the value stack. Frames come and go under it, so no pass remembers what it holds.
  };

  constexpr Field(const char* name, int64_t offset, uint8_t bytes, Type type, Rule rule = kMutable)
      : Family{name}, offset(static_cast<int32_t>(offset)), bytes(bytes), type(type), rule(rule) {}

  int32_t offset;
  uint8_t bytes;
  Type type;
  Rule rule;
};

namespace field {
inline constexpr Field kCellKind{"kind", offsetof(gc::Cell, kind), 1, type::kInteger, Field::kImmutable};
inline constexpr Field kShape{"shape", offsetof(Object, shape), 8, type::kPointer, Field::kCounted};
inline constexpr Field kElements{"elements", offsetof(Object, elements), 8, type::kPointer, Field::kCounted};
// Optimized code only reads these two.
inline constexpr Field kAnnex{"annex", offsetof(SlotArray, annex), 8, type::kPointer};
inline constexpr Field kHash{"hash", offsetof(Annex, hash), 8, type::kPointer};
// It grows only in a helper that writes kElements, so it is read again whenever the elements are.
inline constexpr Field kCapacity{"capacity", offsetof(SlotArray, capacity), 4, type::kInteger, Field::kImmutable};
inline constexpr Field kBorderHint{"border_hint", offsetof(SlotArray, border_hint), 4, type::kInteger};
inline constexpr Field kOverrides{"overrides", offsetof(Shape, overrides), 1, type::kInteger};
inline constexpr Field kShapeFlags{"shape_flags", offsetof(Shape, flags), 1, type::kInteger};
inline constexpr Field kPrototype{"prototype", offsetof(Shape, prototype), 8, type::kPointer, Field::kImmutable};
inline constexpr Field kInlineCapacity{"inline_capacity", offsetof(Shape, inline_capacity), 2, type::kInteger,
                                       Field::kImmutable};
inline constexpr Field kMetatableSlot{"metatable_slot", offsetof(Shape, metatable_slot), 2, type::kInteger,
                                      Field::kImmutable};
inline constexpr Field kBoxState{"box_state", offsetof(Box, detail), 1, type::kInteger};
inline constexpr Field kExecutable{"executable", offsetof(Function, executable), 8, type::kPointer, Field::kImmutable};
// The same member, in a function whose first call will replace a stand-in with its code.
inline constexpr Field kLazyExecutable{"lazy_executable", offsetof(Function, executable), 8, type::kPointer};
inline constexpr Field kFunctionDetail{"detail", offsetof(Function, detail), 1, type::kInteger, Field::kImmutable};
inline constexpr Field kCapture{"capture", sizeof(Function), 8, type::kBox, Field::kImmutable};
inline constexpr Field kReplacedCapture{"replaced_capture", sizeof(Function), 8, type::kBox};
inline constexpr Field kRole{"role", offsetof(Executable, role), 1, type::kInteger, Field::kImmutable};
inline constexpr Field kStringLength{"length", offsetof(String, length), 4, type::kInteger, Field::kImmutable};
inline constexpr Field kByte{"byte", sizeof(String), 1, type::kInteger,
                             Field::kImmutable};  // Of a string, offset by an index.
inline constexpr Field kStringEntry{"string_entry", 0, 8, type::kString, Field::kImmutable};

// From a frame's base, which its header lies just below.
constexpr int64_t in_header(size_t offset) { return static_cast<int64_t>(offset - sizeof(FrameHeader)); }
inline constexpr Field kFunction{"function", in_header(offsetof(FrameHeader, function)), 8, type::kFunction,
                                 Field::kInFrame};
inline constexpr Field kOpenCount{"open_count", in_header(offsetof(FrameHeader, open_count)), 4, type::kInteger,
                                  Field::kInFrame};
inline constexpr Field kVarargCount{"vararg_count", in_header(offsetof(FrameHeader, vararg_count)), 4, type::kInteger,
                                    Field::kInFrame};
}  // namespace field

}  // namespace weft::jit
