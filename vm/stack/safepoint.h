// The frame-state record: how to read the frames that optimized code stands for, at one call or one exit. The walker,
// the collector and deoptimization all read the same record.
//
// An inlined frame owns the same slots of the value stack that it would have in the interpreter, but leaves them
// unwritten. Deoptimizing writes them.
#pragma once

#include <optional>
#include <vector>

#include "vm/stack/thread.h"

namespace weft {

struct Code;

struct Location {
  enum Kind : uint8_t { kConstant, kRegister, kFromFramePointer, kFromStackPointer };

  bool operator==(const Location&) const = default;

  Kind kind = kConstant;
  int64_t value = 0;  // The constant, the register's DWARF number, or the offset.
};

struct ValueSource {
  enum Kind : uint8_t {
    kLocated,
    kPacked,      // Packed as in a Slot, and rotated by packing::turned. `payload` locates the word.
    kAtHome,      // Already in its slot of the value stack.
    kEliminated,  // Never allocated; `payload` indexes Safepoint::cells.
  };

  bool is_in_native_frame() const { return kind == kLocated || kind == kPacked; }

  Kind kind = kLocated;
  bool is_narrow = false;  // Only the low 32 bits of the payload are there, and their sign is to be extended.
  int32_t reg = 0;
  Location tag, payload;
};

// A cell that the optimizer never allocated, and that deoptimizing must make. `fields` depends on the kind. An object
// has its shape (as a pointer), its slots, and then any border hint and elements. An array has its length in place of
// slots. A box has its value. A function has its boxes, and then the shape of the object that it is embedded in, if
// any.
struct EliminatedCell {
  CellKind kind;
  Code* code = nullptr;
  uint8_t detail = 0;
  std::vector<ValueSource> fields = {};
};

struct FrameRecord {
  // For a debugger, the arguments that the frame was entered with follow its registers, numbered from here.
  static constexpr int32_t kFirstSavedArgument = 1 << 20;

  Code* code = nullptr;
  uint32_t instruction = 0;
  uint32_t base = 0;  // In slots from the base of the physical frame.
  bool tail_called = false;
  bool varargs_at_home = false;        // It is the physical frame, and variadic.
  std::optional<uint32_t> open_count;  // Otherwise any open values, and their count, are at home.
  ValueSource function;
  std::vector<ValueSource> registers = {};  // The live ones.
  std::vector<ValueSource> varargs = {};
};

struct Safepoint {
  std::vector<FrameRecord> frames;  // Outermost first.
  std::vector<EliminatedCell> cells;
  Continuation continuation = Continuation::Retry;
  Location base;  // Only at an exit; elsewhere a Link has it.
};

// An optimized frame on the machine stack, stopped at a safepoint. Its pointers have been through Fiber::find.
struct NativeFrame {
  uint64_t read(Location location) const;
  Value read(const ValueSource& source) const;  // One that is in this frame.
  const void*& return_address() const { return reinterpret_cast<const void**>(stack_pointer)[-1]; }

  // Writes its frames to the value stack as interpreted ones, and adds a Thread::Rebuilt that says where to go on.
  Link rebuild(Thread& thread) const;

  const Safepoint* safepoint = nullptr;
  char* frame_pointer = nullptr;
  char* stack_pointer = nullptr;
  const uint64_t* registers = nullptr;  // Only at an exit or a poll.
  Value* base = nullptr;
};

extern "C" {
void weft_poll_stub();    // What a loop calls when the poll word is zero.
void weft_exit_stub();    // What a failed guard calls. It does not return.
void weft_fault_stub();   // Where the signal handler sends a frame that has touched a guard.
void weft_return_stub();  // Replaces the return address into a frame that has been rebuilt.
}

}  // namespace weft
