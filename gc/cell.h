// A cell is anything that the heap manages. It refers to others through slots and plain pointers.
//
// Time is divided into epochs, each ended by a collection. A cell is young in the epoch that made it, and old if it
// survives that. Only old cells have reference counts, and the counts are updated only when an epoch ends.
//
// So before a reference in a cell changes, the heap must log what was there. The header's kCounted bit says whether
// that is needed: it is clear in a young cell, and in a cell that has already been logged in this epoch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/base.h"

namespace weft::gc {

struct Cell {
  enum StateBit : uint16_t {
    kCounted = 1 << 0,      // The counts include this cell's references, so a change to them must be logged.
    kHoldsCells = 1 << 1,   // Only with kCounted. Without it the cell refers to nothing, and is not looked into.
    kOld = 1 << 2,          // It has survived an epoch, so it has a count.
    kHasSlotLog = 1 << 3,   // It is large, so its slots are logged one by one, and it stays kCounted.
    kGaveSlots = 1 << 4,    // A larger cell has taken over the references in its slots.
    kAcyclic = 1 << 5,      // No cycle can pass through it.
    kTracked = 1 << 6,      // Its kind's `destroy` is to run.
    kObserved = 1 << 7,     // The host is to hear of its death.
    kWeakHolder = 1 << 8,   // It is on the list of cells that hold others weakly.
    kFinalizable = 1 << 9,  // It is marked for finalization.
    kOnTrial = 1 << 10,     // It is among the cells that the current trial deletion examines.
    kGrey = 1 << 11,        // During a trial deletion: nothing outside the trial is yet known to reach it.
    kRooted = 1 << 12,      // During a trial deletion: it is a root, and so is live.
    kAwaited = kRooted,     // While marking: the key of an ephemeron whose value is not yet marked.
    kSurvivor = 1 << 13,    // A search for cycles has found it live once.
    kTenured = 1 << 14,     // Found live twice. From then on only a full run examines it.
    kReleased = 1 << 15,    // It is dead, and has let go of what it held.
  };
  static constexpr uint16_t kNoticed = kTracked | kObserved | kWeakHolder;

  bool is_counted() const { return (state & kCounted) != 0; }
  bool is_known_empty() const { return (state & (kCounted | kHoldsCells)) == kCounted; }
  bool owns_slots() const { return (state & kGaveSlots) == 0; }
  // Between pauses the helper thread may read a live cell's state while the program changes it, so both use these.
  uint16_t shared_state() const { return __atomic_load_n(&state, __ATOMIC_RELAXED); }
  void add_state(uint16_t bits) { __atomic_store_n(&state, state | bits, __ATOMIC_RELAXED); }
  void remove_state(uint16_t bits) { __atomic_store_n(&state, state & ~bits, __ATOMIC_RELAXED); }
  void note_survival() { state |= kSurvivor | (state & kSurvivor ? kTenured : 0); }

  // A header whose `kind` is 0 is not a cell's own: it lies inside another cell (see SlotArray::without_first), and its
  // `count` is the distance back to that cell's header, in words. This returns the real header in either case.
  Cell& real() { return kind != 0 ? *this : *(this - count); }

  uint32_t count;
  uint8_t kind;    // Indexes the heap's table of kinds.
  uint8_t detail;  // Each kind uses this byte as it likes.
  uint16_t state;  // StateBits, which only the collector changes. This and `count` are 0 in a new cell.
};

// A word that may refer to a cell. The 16 bits below the top bit are a code that says whether it does. If so, the
// remaining bits are the cell's address, rotated by one. vm/object/packing.h gives the codes their meanings.
struct Slot {
  static constexpr int kCodeBits = 16, kCodeShift = 47;
  static constexpr uint16_t kFirstCellCode = 0xfff8;

  static constexpr bool is_cell(uint64_t word) { return static_cast<uint16_t>(word >> kCodeShift) >= kFirstCellCode; }
  bool holds_cell() const { return is_cell(word); }
  Cell* cell() const {
    constexpr uint64_t kAddressMask = (uint64_t{1} << (kCodeShift + 1)) - alignof(uint64_t);
    return __builtin_bit_cast(Cell*, word << 1 & kAddressMask);
  }

  uint64_t word;
};

static_assert(sizeof(Cell) == 8 && sizeof(Slot) == 8);

}  // namespace weft::gc
