// A cell is anything that the heap manages. It refers to others in two ways, each with its own barrier:
//  - through a Slot, which is logged alone, so that a store into a huge array costs no more than any other;
//  - through plain pointers, which are logged together by Heap::will_change.
#pragma once

#include "gc/base.h"

namespace weft::gc {

// A new cell is all zeroes but for `kind` and `detail`, so compiled code writes its header as one constant.
struct Cell {
  enum StateBit : uint16_t {
    kPointersCounted = 1,  // Log this cell before one of its pointers changes.
    kOld = 2,              // It has survived an epoch, so it has a count and its references are counted.
    kAcyclic = 4,
    kTracked = 8,
    kObserved = 16,
    kFinalizable = 32,
    kOnTrial = 64,     // These three are for the length of a trial deletion.
    kGrey = 128,       // Nothing outside the trial is yet known to reach it.
    kRooted = 256,     // Known to be live.
    kAwaited = 512,    // During a trace: the key of an ephemeron whose value is not yet marked.
    kSurvivor = 1024,  // A search for cycles has found it live once,
    kTenured = 2048,   // or twice. Then only a full collection looks at it again.
  };

  void note_survival() { state |= kSurvivor | (state & kSurvivor ? kTenured : 0); }

  uint32_t count;
  uint8_t kind;    // Indexes the heap's table of kinds. Never 0.
  uint8_t detail;  // The kind's own.
  uint16_t state;  // The collector's own.
};

// A tagged word. To the heap, a tag says only whether the payload is a cell.
struct Slot {
  static constexpr uint8_t kCellTag = 0x10;

  bool holds_cell() const { return (tag & kCellTag) != 0; }
  Cell* cell() const { return __builtin_bit_cast(Cell*, payload); }

  uint64_t payload;
  uint8_t tag;
  bool counted;        // The counts reflect this slot: log it before a cell enters or leaves.
  uint8_t attributes;  // These two are the owner's. Stores leave them alone.
  uint32_t spare;
};

static_assert(sizeof(Cell) == 8 && sizeof(Slot) == 16);

}  // namespace weft::gc
