// The value stack. Only vm/stack and the JIT may name what is here. Instructions use the operations of script_frame.h
// and entering.h, built-ins those of Thread, and all else the walker.
//
//   | Link | Function | R0 (argument 0) | R1 | ...
//   ^ FrameHeader     ^ base
//
// The caller writes the header and the arguments, then calls the function's Entry. The Link describes the *caller*:
// its base, its tier and its position. So a callee has nothing to set up, and a frame changes tier without a trace.
// The innermost frame is described in the same way by Thread::top, which is stored before any call into the runtime.
//
// The callee returns its first result in registers and leaves result i at base[i - 2]. That spares the Link, which the
// runtime may rewrite while the callee runs.
//
// A variadic function leaves its arguments where they are and builds a second header, with no Link, and its registers
// above them.
#pragma once

#include "vm/bytecode/instruction.h"
#include "vm/object/function.h"

namespace weft {

enum class FrameKind : uint8_t { FiberBase, Interpreted, Baseline, Optimized, Inlined, Builtin, Foreign };

// Why a frame was entered, when no call instruction says so.
enum class CallReason : uint8_t { Ordinary, Probe, Finalizer };

// A frame and where it stands. The site is one word that holds its tier and its position.
struct FramePlace {
  Value* base;
  uint64_t site;
};

struct alignas(16) Link {
  // All but the base, as the one word that a caller stores.
  static constexpr uint64_t site(FrameKind kind, uint32_t position) {
    return static_cast<uint64_t>(kind) | static_cast<uint64_t>(position) << 32;
  }
  static constexpr uint64_t kTailCallBit = 1 << 8;

  WEFT_INLINE void set(Value* frame, uint64_t site_word) {
    base = frame;
    __builtin_memcpy(&kind, &site_word, sizeof site_word);
  }
  WEFT_INLINE uint64_t site() const {
    uint64_t word = 0;
    __builtin_memcpy(&word, &kind, sizeof word);
    return word;
  }
  // Leaves out `tail_called` and `reason`.
  WEFT_INLINE FramePlace place() const { return {base, site(kind, position)}; }

  Value* base;
  FrameKind kind;
  bool tail_called;  // These two are about the callee.
  CallReason reason;
  uint32_t position;  // The instruction, in bytes from its Code. For a built-in or optimized frame, its slots in use.
};

struct FrameHeader {
  WEFT_INLINE static FrameHeader& of(Value* base) { return reinterpret_cast<FrameHeader*>(base)[-1]; }

  Link caller;
  Function* function;
  uint32_t open_count;    // How many values the last open instruction produced.
  uint32_t vararg_count;  // They end where this header begins.
};

static_assert(sizeof(FrameHeader) == kHeaderSlots * sizeof(Value));

}  // namespace weft
