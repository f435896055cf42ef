// Closures, and the boxes that hold the variables they capture. Nothing in the heap points into a stack.
#pragma once

#include "vm/object/slot.h"

// The one calling convention of all tiers. With no callee-saved register, no value of a caller hides in a callee.
#define WEFT_CONVENTION __attribute__((preserve_none))

namespace weft {

class Realm;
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
  // How often it has been assigned. Compiled code may take a box that is not Mutable for a constant, by making it
  // Watched.
  enum History : uint8_t { kFresh, kAssignedOnce, kMutable, kWatched };

  WEFT_INLINE static Box* initialize(void* memory, uint64_t packed) {
    auto* box = static_cast<Box*>(memory);
    static_cast<gc::Cell&>(*box) = new_header(CellKind::Box, kFresh);
    box->slot.word = packed;
    return box;
  }
  static Box* create(Space& space, Value value);

  Value get() const { return slot.get(); }
  void set(Space& space, Value value);  // Invalidates what has taken it for a constant.

  History history() const { return static_cast<History>(detail); }
  void note_assignment() { detail = history() == kFresh ? kAssignedOnce : kMutable; }
  void watch() {
    WEFT_ASSERT(history() != kMutable);
    detail = kWatched;
  }

  Slot slot;
};

// A plain function is a cell of its own. An embedded one follows the Object of a callable Instance, in that cell, and
// takes a receiver for its first argument. The collector never reads an embedded function's header, so its fields are
// free for other uses, which the accessors below name.
class Function : public gc::Cell {
 public:
  static constexpr size_t kMaxCaptures = 255;  // Unless it is embedded.
  static constexpr size_t kEmbeddedOffset = 24;

  static constexpr size_t bytes_for(size_t captures) { return sizeof(Function) + captures * sizeof(void*); }
  static Function* create(Space& space, const Executable* executable, size_t capture_count);  // The caller sets each.

  static Function* create_embedded(Space& space, Shape* shape, const Executable* executable, uint8_t flavor,
                                   size_t capture_count);
  static constexpr gc::Cell embedded_header(uint8_t flavor, size_t capture_count) {
    return {static_cast<uint32_t>(capture_count), static_cast<uint8_t>(CellKind::EmbeddedFunction), flavor, 0};
  }
  static Function* of(Value value) {
    WEFT_ASSERT(value.is_function() || value.is_callable_instance());
    return std::bit_cast<Function*>(value.payload() + (value.is_instance() ? kEmbeddedOffset : 0));
  }

  bool is_embedded() const { return is_kind(*this, CellKind::EmbeddedFunction); }
  gc::Cell* owner() {
    return is_embedded() ? reinterpret_cast<gc::Cell*>(reinterpret_cast<char*>(this) - kEmbeddedOffset) : this;
  }
  Value value() { return {is_embedded() ? Tag::Instance : Tag::Function, reinterpret_cast<uint64_t>(owner())}; }

  // What sort of function an embedded one is, in its language's own terms.
  uint8_t flavor() const {
    WEFT_ASSERT(is_embedded());
    return detail;
  }
  // An embedded built-in that is not of its language's main realm holds its own, in one more word after its captures.
  Realm* own_realm() { return is_embedded() && state != 0 ? *realm_word() : nullptr; }
  void set_own_realm(Realm& realm) {
    WEFT_ASSERT(is_embedded() && !executable->is_script());
    state = 1;
    *realm_word() = &realm;
  }

  size_t capture_count() const { return is_embedded() ? count : detail; }
  Box** captures() { return reinterpret_cast<Box**>(this + 1); }
  void replace_capture(Space& space, size_t index, Box* box);  // Invalidates what depends on this function.
  // Whether that has happened to any function with this executable, whose owner keeps the answer in its `detail`. The
  // first time invalidates what depends on that owner.
  static bool has_replaced_captures(const Executable& executable) { return executable.owner->detail != 0; }

  WEFT_INLINE void visit_parts(gc::Visitor& visitor) {
    if (executable->owner != nullptr) visitor.shared(executable->owner);
    for (Box* box : std::span(captures(), capture_count())) visitor.pointer(box);
  }

  Executable* executable;

 private:
  Realm** realm_word() { return reinterpret_cast<Realm**>(captures() + capture_count()); }
};

}  // namespace weft
