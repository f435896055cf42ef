// Closures, and the boxes that hold the variables they capture. A captured variable always lives in its box, so nothing
// in the heap points into a stack.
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
  gc::Cell* owner;  // The cell that keeps this alive. Null for a static built-in.
  Role role;
};

class Box : public gc::Cell {
 public:
  // How often the variable has been assigned. Compiled code may treat a box that is not kMutable as a constant. It then
  // makes the box kWatched, so that an assignment invalidates the code.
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

// A plain function is a cell of its own. An embedded function lies inside the cell of a callable Instance, right after
// the Object, and takes a receiver as its first argument. The collector never reads an embedded function's header, so
// its fields are free for other uses, which the accessors below name.
class Function : public gc::Cell {
 public:
  static constexpr size_t kMaxCaptures = 255;  // Unless it is embedded.
  static constexpr size_t kEmbeddedOffset = 24;

  static constexpr size_t bytes_for(size_t captures) { return sizeof(Function) + captures * sizeof(void*); }
  // The caller must set every capture.
  static Function* create(Space& space, const Executable* executable, size_t capture_count);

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
  // An embedded built-in from any realm but the main one keeps that realm in one more word after its captures.
  Realm* own_realm() { return is_embedded() && state != 0 ? *realm_word() : nullptr; }
  void set_own_realm(Realm& realm) {
    WEFT_ASSERT(is_embedded() && !executable->is_script());
    state = 1;
    *realm_word() = &realm;
  }

  size_t capture_count() const { return is_embedded() ? count : detail; }
  Box** captures() { return reinterpret_cast<Box**>(this + 1); }
  void replace_capture(Space& space, size_t index, Box* box);  // Invalidates what depends on this function.
  // Whether `replace_capture` was ever called on a function with this executable. The answer is kept in the `detail` of
  // the executable's owner, and the first such call invalidates what depends on that owner.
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
