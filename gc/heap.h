// The heap. It frees cells by deferred, coalesced reference counting, and finds cycles by trial deletion and by
// marking. docs/internals/collector.md has the design.
//
// Nothing moves, and nothing is freed outside `collect`, which the host calls only at a poll. So a pointer in a C++
// local is safe for as long as no script runs.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "gc/cell.h"
#include "gc/charge.h"
#include "gc/visitor.h"

namespace weft::gc {

class RootVisitor {
 public:
  virtual void root(Cell* cell) = 0;  // May be null.
  // Any word in the range may point at a cell, or into one.
  virtual void conservative(const void* begin, const void* end) = 0;

 protected:
  ~RootVisitor() = default;
};

class AllocationSampler;
class Heap;
class Sponsor;
class Tracer;
class Verdict;

enum Weakness : uint8_t { kStrong = 0, kWeakKeys = 1, kWeakValues = 2 };

struct Kind {
  const char* name;
  void (*visit_references)(Cell&, Visitor&);  // Null for a kind that holds none.
  void (*destroy)(Heap&, Cell&);              // For cells passed to `track`. It must not touch another cell.
  bool acyclic;
  // If set, a large cell of this kind has its slots logged one by one. Its size must come from
  // Heap::bytes_with_slot_log, and its plain pointers may change only after Heap::will_replace.
  bool has_slot_log = false;

  // For kinds that can hold references weakly. Weak references are counted like any other. A full run calls
  // `trace_weakly` first, and `visit_references` only if that returns kStrong. `clear_weak` removes the entries whose
  // key or value is dead, on the sides that it is given, through the usual barrier.
  Weakness (*weakness)(Heap&, Cell&) = nullptr;
  Weakness (*trace_weakly)(Cell&, Tracer&) = nullptr;
  void (*clear_weak)(Cell&, Verdict&, Weakness) = nullptr;
};

// What the heap needs of its owner.
class Host {
 public:
  virtual void visit_roots(RootVisitor&) = 0;
  virtual void request_collection() = 0;  // Call `collect` at the next poll.
  virtual void cell_died(Cell&) {}        // For cells passed to `observe`. Only the address is of any use.

 protected:
  ~Host() = default;
};

struct Statistics {
  uint64_t epochs, cycle_runs, full_runs, cycle_collected, roots, threshold, peak_bytes, code_bytes;
  double total_ms, max_pause_ms, max_routine_pause_ms;
};

struct HeapOptions {
  bool stress = false;          // Collect very often.
  bool verify = false;          // Recompute every count after each collection; expect an empty heap at the end.
  size_t max_bytes = SIZE_MAX;  // Includes memory charged to the heap. By default it follows the process's limits.
};

// A Scheduled collection is short, and does at most a step of a full run. A Full one does a whole full run at once.
enum class Collection : uint8_t { Scheduled, Full };

enum class Growth : uint8_t { Unlikely, Likely };

class Heap {
 public:
  // Cells up to kMaxInlineBytes are bump-allocated by inline code, from a Run for each size class. A size class is a
  // size in granules. A cell whose size is a multiple of 16 is aligned to 16.
  static constexpr size_t kGranule = 8;
  static constexpr size_t kMinBytes = 16, kMaxInlineBytes = 1280;
  static constexpr size_t size_class(size_t bytes) {
    constexpr size_t kMaxExactBytes = 128;
    return bytes <= kMaxExactBytes ? (bytes + kGranule - 1) / kGranule
                                   : (bytes + 2 * kGranule - 1) / (2 * kGranule) * 2;
  }

  // A cell of a kind with `has_slot_log` that is larger than this ends in a bitmap, with a bit for each of its words.
  static constexpr size_t kMaxBytesLoggedWhole = 256;
  static constexpr size_t slot_log_words(size_t cell_bytes) { return (cell_bytes + 511) / 512; }
  static constexpr size_t bytes_with_slot_log(size_t bytes) {
    return bytes <= kMaxBytesLoggedWhole ? bytes : bytes + (bytes + 503) / 504 * sizeof(uint64_t);
  }

  struct Run {
    char* cursor;
    char* limit;
  };

  Heap(Host& host, HeapOptions options);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  Host& host() const;
  void register_kind(uint8_t id, const Kind& kind);

  // Uninitialized memory, or null when the run is used up. The caller writes all of it, the header too.
  WEFT_INLINE void* try_allocate(size_t size_class) {
    WEFT_ASSERT(size_class >= kMinBytes / kGranule && size_class < runs_.size());
    Run& run = runs_[size_class];
    char* cell = run.cursor;
    char* next = cell + size_class * kGranule;
    if (next > run.limit) [[unlikely]]
      return nullptr;
    run.cursor = next;
    __builtin_assume(cell != nullptr);
    return cell;
  }
  // Uninitialized memory of any size. Null only above kMaxInlineBytes: a small cell uses the spare memory if it must.
  WEFT_INLINE void* allocate_unfilled(size_t bytes, Growth growth = Growth::Unlikely) {
    void* cell = bytes <= kMaxInlineBytes ? try_allocate(size_class(bytes)) : nullptr;
    return cell ? cell : allocate_slowly(bytes, 0, growth);
  }
  // Like `allocate_unfilled`, but the first `zeroed_bytes` are zeroed.
  WEFT_INLINE void* allocate(size_t bytes, size_t zeroed_bytes) {
    void* cell = bytes <= kMaxInlineBytes ? try_allocate(size_class(bytes)) : nullptr;
    return cell ? __builtin_memset(cell, 0, zeroed_bytes) : allocate_slowly(bytes, zeroed_bytes);
  }
  WEFT_INLINE void* allocate(size_t bytes) { return allocate(bytes, bytes); }
  void* allocate_slowly(size_t bytes, size_t zeroed_bytes = 0, Growth growth = Growth::Unlikely);
  // Makes a large cell larger in its place, if the memory after it is free. The caller fills what is added.
  [[nodiscard]] bool try_grow(Cell& cell, size_t bytes);
  static size_t usable_size(size_t bytes);  // What a request for this much really takes.
  Run& run(size_t size_class) { return runs_[size_class]; }

  // The write barrier: call it before the store. `will_change` covers any change to a cell that has no slot log.
  WEFT_INLINE void will_change(Cell& cell) {
    if (cell.is_counted()) [[unlikely]]
      log_cell(cell);
  }
  // These suit any cell, with a slot log or not. A store needs them only if the slot holds a cell, or is about to.
  WEFT_INLINE void will_store(Cell& holder, Slot& slot) {
    if (holder.is_counted()) log_store(holder, slot);
  }
  void will_store(Cell& holder, std::span<Slot> slots);
  void will_replace(Cell& holder, Cell* old_target, Cell* new_target);  // For a plain pointer. Either may be null.
  void settle_store(Cell& holder, Slot& emptied);  // Unlogs an emptied slot that is to be put to another use.
  void log_cell(Cell& cell);
  void log_store(Cell& holder, Slot& slot);

  // For a new cell that replaces another. Call it once the slots of `to` hold the same cells as those of `from`, and
  // before its plain pointers are set. If both are large, the references pass to `to` with no counting.
  void hand_over_slots(Cell& from, Cell& to);

  void track(Cell& cell);             // Its kind's `destroy` runs when it dies, however young.
  void observe(Cell& cell);           // Likewise for Host::cell_died.
  void note_weak_holder(Cell& cell);  // Lets counts clear its weak entries between full runs.
  // Replaces `free` in `destroy`, for memory that is read when other cells are visited.
  void free_after_sweep(void* memory);
  void add_late_root(Cell& cell);  // For `clear_weak`, if it puts a cell where the host finds its roots.
  void retain(Cell& cell);         // A root, until it is released as often.
  void release(Cell& cell);

  size_t limit() const;                // SIZE_MAX if there is none.
  size_t room() const;                 // The largest request that could fit within the limit, if enough were garbage.
  bool could_fit(size_t bytes) const;  // If not, the caller must raise an error.
  // Memory that the sponsor will not cover counts as beyond the limit. Null removes the sponsor. False if it will not
  // cover the heap's present size.
  bool set_sponsor(Sponsor* sponsor);
  // Like a Charge, for an owner that keeps track of the size itself. The bytes count until they are released.
  [[nodiscard]] bool reserve_outside(size_t bytes);
  void release_outside(size_t bytes);
  // For something small that a cell holds elsewhere, such as an open file. It only brings the next collection nearer.
  void charge_outside(size_t bytes);

  // Once nothing else reaches the cell, it is queued for finalization, and kept with all that it holds. That happens
  // once for each marking.
  void mark_for_finalization(Cell& cell);
  bool has_finalization_queue() const;
  Cell* next_to_finalize();  // In reverse order of marking; null when none is left.
  void queue_all_for_finalization();

  // Says that the spare memory was given up. The next collection is a full one, and reports an overflow if the spare
  // memory cannot be mapped again after it.
  void note_spare_taken();

  // Returns whether it may have cleared weak references.
  bool collect(Collection collection);
  bool take_overflow();  // Whether, since the last call, a full run has left more than the limit.
  void destroy_cells();  // All of them, with no finalization. The host must have no roots left.
  void set_automatic(bool automatic);
  bool is_automatic() const;

  size_t bytes_in_use() const;  // Without code.
  Statistics statistics() const;

  void sample_allocations(AllocationSampler* sampler);      // Null stops that.
  void note_held_outside(const Cell& owner, size_t bytes);  // For the sampler: memory that lives as long as the cell.

  // For heap snapshots, just after a full collection.
  std::vector<Cell*> cells() const;             // By address.
  static uint64_t number_of(const Cell& cell);  // A small number that no other live cell has.
  size_t size_of(const Cell& cell) const;
  const Kind& kind_of(const Cell& cell) const;

 private:
  friend class Charge;
  struct Parts;

  void request_collection_if_due();

  std::array<Run, kMaxInlineBytes / kGranule + 1> runs_{};
  std::unique_ptr<Parts> parts_;
};

}  // namespace weft::gc
