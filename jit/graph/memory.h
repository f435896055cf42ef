// What nodes read and write. Every pass that reasons about memory asks here.
//
// Memory is divided into families that never overlap: one for each Field, one for each property name, one for all
// elements and one for all boxes. A family is known by an address.
#pragma once

#include <span>

#include "jit/graph/graph.h"
#include "vm/object/object.h"
#include "vm/object/string.h"

namespace weft::jit {

struct Field {
  enum Rule : uint8_t { kMutable, kImmutable, kCounted };  // kCounted: a store needs Heap::will_change.

  const char* name;
  int32_t offset;
  uint8_t bytes;
  Type type;
  Rule rule = kMutable;
};

namespace field {
inline constexpr Field kCellKind{"kind", offsetof(gc::Cell, kind), 1, type::kInteger, Field::kImmutable};
inline constexpr Field kShape{"shape", offsetof(Object, shape), 8, type::kPointer, Field::kCounted};
inline constexpr Field kMetatable{"metatable", offsetof(Object, metatable), 8, type::kPointer, Field::kCounted};
inline constexpr Field kElements{"elements", offsetof(Object, elements), 8, type::kPointer, Field::kCounted};
inline constexpr Field kOverflow{"overflow", offsetof(Object, overflow), 8, type::kPointer, Field::kCounted};
inline constexpr Field kHash{"hash", offsetof(Object, hash), 8, type::kPointer, Field::kCounted};
inline constexpr Field kCapacity{"capacity", offsetof(SlotArray, capacity), 4, type::kInteger, Field::kImmutable};
inline constexpr Field kBorderHint{"border_hint", offsetof(SlotArray, border_hint), 4, type::kInteger};
inline constexpr Field kOverrides{"overrides", offsetof(Shape, overrides), 1, type::kInteger};
inline constexpr Field kBoxState{"box_state", offsetof(Box, detail), 1, type::kInteger};
inline constexpr Field kExecutable{"executable", offsetof(Function, executable), 8, type::kPointer, Field::kImmutable};
// Where the first call of a function replaces a stand-in with its code.
inline constexpr Field kLazyExecutable{"lazy_executable", offsetof(Function, executable), 8, type::kPointer};
inline constexpr Field kFunctionDetail{"detail", offsetof(Function, detail), 1, type::kInteger, Field::kImmutable};
inline constexpr Field kCapture{"capture", sizeof(Function), 8, type::kBox, Field::kImmutable};
inline constexpr Field kReplacedCapture{"replaced_capture", sizeof(Function), 8, type::kBox};
inline constexpr Field kRole{"role", offsetof(Executable, role), 1, type::kInteger, Field::kImmutable};
inline constexpr Field kStringLength{"length", offsetof(String, length), 4, type::kInteger, Field::kImmutable};
inline constexpr Field kByte{"byte", sizeof(String), 1, type::kInteger, Field::kImmutable};  // Of string + index.
inline constexpr Field kStringEntry{"string_entry", 0, 8, type::kString, Field::kImmutable};

// From a frame's base. These are not tracked, since frames come and go under them.
inline constexpr int32_t kHeader = -static_cast<int32_t>(sizeof(FrameHeader));
inline constexpr Field kFunction{"function", kHeader + static_cast<int32_t>(offsetof(FrameHeader, function)), 8,
                                 type::kFunction};
inline constexpr Field kOpenCount{"open_count", kHeader + static_cast<int32_t>(offsetof(FrameHeader, open_count)), 4,
                                  type::kInteger};
inline constexpr Field kVarargCount{"vararg_count", kHeader + static_cast<int32_t>(offsetof(FrameHeader, vararg_count)),
                                    4, type::kInteger};
}  // namespace field

// An element of untagged memory, which no pass tracks.
struct RawType {
  enum Form : uint8_t { kSigned, kUnsigned, kFloat };
  uint8_t bytes;
  Form form;
};

namespace family {
inline constexpr char kElements = 0, kBoxes = 0, kBorders = 0;
}

// A C++ function that runs no script, raises no error, starts no collection and fires no watchpoint. So the frame that
// calls it needs no description, and it must not look at the stack, even to find the current realm.
struct Helper {
  enum Parameter : uint8_t { kRuntime, kThread, kTagged, kWord, kDouble };  // The first two take no input.

  const char* name;
  const void* address;
  std::vector<Parameter> parameters;
  Type result = 0;  // Returned as a Value unless it is one tag, or boolean.
  std::vector<const void*> writes = {};
};

struct Place {
  bool operator==(const Place&) const = default;

  const void* family;
  Node* container;  // Null for the whole family.
  Node* index = nullptr;
  int64_t offset = 0;
};

std::optional<Place> place_of(const Node& node);  // Of a load or a store that is worth tracking.
bool may_overlap(const Place& first, const Place& second);

inline bool writes_everything(const Node& node) { return node.op == Op::Call || node.op == Op::SlowPath; }
inline bool may_collect(const Node& node) { return writes_everything(node) || node.op == Op::Poll; }
std::vector<Place> places_written_by(const Node& node);  // Unless it writes everything.

}  // namespace weft::jit
