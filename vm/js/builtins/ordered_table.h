// The hash table of Map, Set and their weak forms: buckets, and entries in order of insertion, all in one cell.
//
// A removed entry keeps its place, with a nil key, until the table is rebuilt. The old cell is then left as it is, with
// a link to the new one, so a cursor that is still in it can work out its new position. The table never needs to know
// its cursors.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

class OrderedTable {
  struct Storage;

 public:
  struct Entry {
    Slot key, value;
    uint32_t next;  // In its bucket, counting from 1; 0 at the end.
    uint32_t hash;
  };

  // A position in the table. It stays valid while entries are added and removed, and visits those that are added.
  class Cursor {
   public:
    // Null at the end. The entry is valid until the table changes. If the cursor is stored in a cell, call
    // Heap::will_change on that cell first.
    Entry* next(const OrderedTable& table);
    void visit_references(gc::Visitor& visitor) { visitor.pointer(storage_); }

   private:
    Storage* storage_ = nullptr;
    uint32_t index_ = 0;
  };

  uint32_t size() const { return storage_ ? storage_->size : 0; }
  Entry* find(Thread& thread, Value key) const;  // By SameValueZero.
  // `owner` is the cell that the table is in.
  Result<void> put(Thread& thread, gc::Cell& owner, Value key, Value value);
  [[nodiscard]] bool try_put(Thread& thread, gc::Cell& owner, Value key, Value value);  // False if it cannot grow.
  bool remove(Thread& thread, gc::Cell& owner, Value key);
  void clear(Thread& thread, gc::Cell& owner);

  void visit_references(gc::Visitor& visitor) { visitor.pointer(storage_); }
  void trace_strongly(gc::Tracer& tracer);
  void trace_as_ephemerons(gc::Tracer& tracer);
  void remove_dead_keys(gc::Verdict& verdict);
  static void visit_storage(gc::Cell& cell, gc::Visitor& visitor);

 private:
  static constexpr uint32_t kMinCapacity = 4, kMaxCapacity = 1 << 26;

  struct Storage : gc::Cell {
    uint32_t* buckets() { return reinterpret_cast<uint32_t*>(this + 1); }
    std::span<Entry> entries() { return {reinterpret_cast<Entry*>(buckets() + capacity), used}; }
    Entry& append(Entry entry);

    Storage* successor;
    uint32_t capacity;
    uint32_t used;  // Removed entries included.
    uint32_t size;
  };

  uint32_t capacity() const { return storage_ ? storage_->capacity : 0; }
  std::span<Entry> entries() const { return storage_ ? storage_->entries() : std::span<Entry>(); }
  Entry* find(Value key, uint32_t hash) const;
  void erase(gc::Heap& heap, Entry& entry);
  bool rebuild(gc::Heap& heap, gc::Cell& owner, uint32_t new_capacity);

  Storage* storage_ = nullptr;
};

}  // namespace weft::js
