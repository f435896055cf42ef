// The hash table of Map, Set and their weak forms: entries in order of insertion, all in one SlotArray.
//
// An entry is two slots. Their spare words hold the chains: the key's has the next entry in its bucket, and the
// value's has the first entry of the bucket with its number. A removed entry keeps its place, with a nil key, until
// the table is rebuilt. The old array is then left as it is, with a link to the new one, so a cursor that is still in
// it can work out its new position. The table never needs to know its cursors.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

class OrderedTable {
 public:
  struct Entry {
    Slot key, value;
  };

  // Sees every entry that is there when it arrives, whatever changed meanwhile.
  class Cursor {
   public:
    // Null at the end. The entry is good until the table changes. A cursor in a cell needs Heap::will_change first.
    Entry* next(const OrderedTable& table);
    void visit_references(gc::Visitor& visitor) { visitor.pointer(storage_); }

   private:
    SlotArray* storage_ = nullptr;
    uint32_t index_ = 0;
  };

  uint32_t size() const { return size_; }
  Entry* find(Thread& thread, Value key) const;  // By SameValueZero.
  // `owner` is the cell that the table is in.
  Result<void> put(Thread& thread, gc::Cell& owner, Value key, Value value);
  bool remove(Thread& thread, gc::Cell& owner, Value key);
  void clear(Thread& thread, gc::Cell& owner);

  void visit_references(gc::Visitor& visitor) { visitor.pointer(storage_); }
  void trace_strongly(gc::Tracer& tracer);
  void trace_as_ephemerons(gc::Tracer& tracer);
  void remove_dead_keys(gc::Tracer& tracer);

 private:
  static constexpr uint32_t kMinCapacity = 4, kMaxCapacity = 1 << 26;

  uint32_t capacity() const;
  std::span<Entry> entries() const;
  Entry* find(Value key, uint32_t hash) const;
  void append(gc::Heap& heap, Value key, Value value, uint32_t hash);
  void erase(gc::Heap& heap, Entry& entry);
  bool rebuild(gc::Heap& heap, gc::Cell& owner, uint32_t new_capacity);

  SlotArray* storage_ = nullptr;  // The link, then the entries.
  uint32_t used_ = 0;             // Removed entries included.
  uint32_t size_ = 0;
};

}  // namespace weft::js
