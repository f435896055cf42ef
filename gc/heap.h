// The heap: deferred, coalesced reference counts, and trial deletion for cycles.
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

class Heap;
class Tracer;

enum Weakness : uint8_t { kStrong = 0, kWeakKeys = 1, kWeakValues = 2 };

struct Kind {
  const char* name;
  void (*visit_references)(Cell&, Visitor&);  // Null for a kind that holds none.
  void (*destroy)(Heap&, Cell&);              // For cells passed to `track`. It must not touch another cell.
  bool acyclic;

  // Weak references count like any other, and are weak only to a full collection. That calls `trace_weakly` first, and
  // `visit_references` only if the answer is kStrong. `clear_weak` removes entries through the usual barriers.
  Weakness (*trace_weakly)(Cell&, Tracer&) = nullptr;
  void (*clear_weak)(Cell&, Tracer&, Weakness) = nullptr;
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
  size_t max_bytes = SIZE_MAX;  // With what is charged to it. By default, what suits the process's limits.
};

enum class Collection : uint8_t { Scheduled, Full };

class Heap {
 public:
  // Cells up to kMaxInlineBytes are bump-allocated by inline code, in classes kGranule bytes apart.
  static constexpr size_t kGranule = 16;
  static constexpr size_t kMaxInlineBytes = 1280;
  static constexpr size_t size_class(size_t bytes) { return (bytes + kGranule - 1) / kGranule; }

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

  // Zeroed memory, or null when the run is used up.
  WEFT_INLINE void* try_allocate(size_t size_class) {
    WEFT_ASSERT(size_class != 0 && size_class < runs_.size());
    Run& run = runs_[size_class];
    char* cell = run.cursor;
    char* next = cell + size_class * kGranule;
    if (next > run.limit) [[unlikely]]
      return nullptr;
    run.cursor = next;
    __builtin_assume(cell != nullptr);
    return cell;
  }
  // Zeroed memory. Null only above kMaxInlineBytes: a small cell comes from the spare memory if it must.
  WEFT_INLINE void* allocate(size_t bytes) {
    void* cell = bytes <= kMaxInlineBytes ? try_allocate(size_class(bytes)) : nullptr;
    return cell ? cell : allocate_slowly(bytes);
  }
  // The same for text, which the caller fills and the collector never reads: only its header need be zero.
  WEFT_INLINE void* allocate_text(size_t header_bytes, size_t bytes) {
    return bytes <= kMaxInlineBytes ? allocate(bytes) : allocate_slowly(bytes, header_bytes);
  }
  void* allocate_slowly(size_t bytes, size_t zeroed_bytes);
  void* allocate_slowly(size_t bytes);
  static size_t usable_size(size_t bytes);  // What a request for this much really takes.
  Run& run(size_t size_class) { return runs_[size_class]; }

  // The two barriers. Both come before the store.
  WEFT_INLINE void will_change(Cell& cell) {
    if (cell.state & Cell::kPointersCounted) [[unlikely]]
      log_cell(cell);
  }
  void log_cell(Cell& cell);
  void log_slot(Slot& slot);

  void track(Cell& cell);    // Its kind's `destroy` runs when it dies, however young.
  void observe(Cell& cell);  // Likewise for Host::cell_died.
  void retain(Cell& cell);   // A root, until it is released as often.
  void release(Cell& cell);

  size_t limit() const;                // SIZE_MAX if there is none.
  size_t room() const;                 // The largest request that could fit within the limit, if enough were garbage.
  bool could_fit(size_t bytes) const;  // If not, the caller must raise an error.
  // As a Charge, for an owner that knows the size anyway. The bytes count until they are released.
  [[nodiscard]] bool reserve_outside(size_t bytes);
  void release_outside(size_t bytes);
  // For something small that a cell holds elsewhere, such as an open file. It only brings the next collection nearer.
  void charge_outside(size_t bytes);

  // When nothing else reaches the cell, it is kept whole and queued, once for each marking.
  void mark_for_finalization(Cell& cell);
  bool has_finalization_queue() const;
  Cell* next_to_finalize();  // In reverse order of marking; null when none is left.
  void queue_all_for_finalization();

  void note_spare_taken();  // The next run is a full one, and the heap has overflowed unless that restores the spare.

  // Returns whether the run was a full one, which alone clears weak references.
  bool collect(Collection collection);
  bool take_overflow();  // Whether, since the last call, a full run has left more than the limit.
  void destroy_cells();  // All of them, with no finalization. The host must have no roots left.
  void set_automatic(bool automatic);
  bool is_automatic() const;

  size_t bytes_in_use() const;  // Without code.
  Statistics statistics() const;

  // For heap snapshots, just after a full collection.
  std::vector<Cell*> cells() const;             // By address.
  static uint64_t number_of(const Cell& cell);  // Small, and its own for as long as it lives.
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
