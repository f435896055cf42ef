// Closures, and the boxes that hold the variables they capture. Nothing in the heap points into a stack.
#pragma once

#include "vm/object/slot.h"

// The one calling convention of all tiers. With no callee-saved register, no value of a caller hides in a callee.
#define WEFT_CONVENTION __attribute__((preserve_none))

namespace weft {

class Shape;
class Space;
struct Executable;
struct Returned;

// `arguments` follows a FrameHeader on the value stack. vm/stack/frame_layout.h has the whole contract.
using Entry = Returned(WEFT_CONVENTION*)(Thread* thread, Value* arguments, uintptr_t count, Executable* executable);

// What a function runs: Code, or a Builtin.
struct Executable {
  enum class Role : uint8_t {
    Script,
    Builtin,
    EntryIterator,  // A built-in (object, key) -> next key, value. Loops run it without a call.
    IndexIterator,  // A built-in (object, i) -> i + 1, object[i + 1]. Likewise.
  };

  bool is_script() const { return role == Role::Script; }

  Entry entry;
  gc::Cell* owner;  // Keeps it alive. Null for a static built-in.
  Role role;
};

class Box : public gc::Cell {
 public:
  // In `detail`. Compiled code may take a box that is not Mutable for a constant, by making it Watched.
  enum State : uint8_t { kFresh, kAssignedOnce, kMutable, kWatched };

  WEFT_INLINE static Box* initialize(void* zeroed, Value value) {
    auto* box = static_cast<Box*>(zeroed);
    box->kind = static_cast<uint8_t>(CellKind::Box);
    box->slot.set_unlogged(value);
    return box;
  }
  static Box* create(Space& space, Value value);

  Value get() const { return slot.get(); }
  void set(Space& space, Value value);  // Advances the state; fires if Watched.

  Slot slot;
};

// A JavaScript function has one embedded after its Object. There `count` is the number of captures, and `detail` the
// language's own.
class Function : public gc::Cell {
 public:
  static constexpr size_t kMaxCaptures = 255;  // Unless it is embedded.
  static constexpr size_t kEmbeddedOffset = 48;

  static constexpr size_t bytes_for(size_t captures) { return sizeof(Function) + captures * sizeof(void*); }
  static Function* create(Space& space, const Executable* executable, size_t capture_count);  // The caller sets each.

  static Function* create_embedded(Space& space, Shape* shape, Object* prototype, const Executable* executable,
                                   uint8_t detail, size_t capture_count);
  static constexpr gc::Cell embedded_header(uint8_t detail, size_t capture_count) {
    return {static_cast<uint32_t>(capture_count), static_cast<uint8_t>(CellKind::EmbeddedFunction), detail, 0};
  }
  // Of a function in either language.
  static Function* of(Value value) {
    return std::bit_cast<Function*>(value.payload() + (value.is_js_object() ? kEmbeddedOffset : 0));
  }

  bool is_embedded() const { return kind == static_cast<uint8_t>(CellKind::EmbeddedFunction); }
  gc::Cell* owner() {
    return is_embedded() ? reinterpret_cast<gc::Cell*>(reinterpret_cast<char*>(this) - kEmbeddedOffset) : this;
  }
  Value value() { return {is_embedded() ? Tag::JsObject : Tag::Function, reinterpret_cast<uint64_t>(owner())}; }

  size_t capture_count() const { return is_embedded() ? count : detail; }
  Box** captures() { return reinterpret_cast<Box**>(this + 1); }
  void replace_capture(Space& space, size_t index, Box* box);  // Invalidates what depends on this function.
  // Whether that has happened to any function with this executable. The first time invalidates what depends on its
  // owner.
  static bool has_replaced_captures(const Executable& executable) { return executable.owner->detail != 0; }

  WEFT_INLINE void visit_parts(gc::Visitor& visitor) {
    visitor.pointer(executable->owner);
    for (Box* box : std::span(captures(), capture_count())) visitor.pointer(box);
  }

  Executable* executable;
};

}  // namespace weft
