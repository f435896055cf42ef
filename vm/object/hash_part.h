// A hash table for the keys of an object that are neither elements nor slots. Entries lie in order of insertion, and
// buckets chain them by index. A removed entry stays in place and keeps its key's bits in its value slot, so a
// traversal can go on from a removed key. Such entries are dropped when the table is full and is copied to a new one.
//
// Keys here are normalized: none is nil, NaN, or a float that is an integer.
#pragma once

#include <span>

#include "vm/object/hashing.h"
#include "vm/object/slot.h"
#include "vm/object/string.h"

namespace weft {

class HashPart : public gc::Cell {
 public:
  static constexpr int kHashBits = 28;

  struct Entry {
    bool is_removed() const { return key.is_nil(); }

    Slot key;
    Slot value;
    uint32_t link;  // The next in the chain, counting from 1; 0 at the end.
    uint32_t hash : kHashBits;
    uint32_t attributes : 32 - kHashBits;
  };

  static HashPart* create(gc::Heap& heap, size_t entry_count);  // With room for so many entries. Null without memory.
  // Like `create`, but the new table takes over the entries of this one, which must not be used again.
  HashPart* move_to_new(gc::Heap& heap, size_t entry_count);

  WEFT_INLINE static uint32_t hash_of(Value key) {
    if (key.is_string()) return key.as_string()->hash();
    return key.is_number() ? hash_number(key.payload()) : hash_word(key.payload()) + static_cast<uint8_t>(key.tag());
  }

  // Null if the key is not present. A name is the one string with its contents, or a symbol.
  WEFT_INLINE Entry* find_name(const String* name) const {
    WEFT_ASSERT(name->cached_hash != 0);
    return find_word(packing::plain_word(Tag::String, std::bit_cast<uint64_t>(name)), name->cached_hash);
  }
  WEFT_INLINE Entry* find(Value key) const {
    if (key.is_string() && key.as_string()->is_interned()) return find_name(key.as_string());
    if (key.is_nil()) return nullptr;
    uint64_t word = 0;
    return !key.is_string() && packing::try_pack(key, word) ? find_word(word, hash_of(key)) : find_by_contents(key);
  }
  Entry* find_removed(Value key) const;

  // For a key that is not present. False if the table is full.
  bool add(gc::Heap& heap, Value key, Value value, uint8_t attributes = 0);
  WEFT_INLINE void set_value(gc::Heap& heap, Entry& entry, Value value) { entry.value.set(heap, *this, value); }
  void remove(gc::Heap& heap, Entry& entry);
  void erase(gc::Heap& heap, Entry& entry);  // Unlike after `remove`, the key goes last if it is added again.

  std::span<Entry> entries() const { return {first_entry(), used_}; }
  uint32_t first_present() const { return first_present_; }  // All entries before this one are removed.
  uint32_t size() const { return size_; }
  uint32_t index_count() const { return index_count_; }  // Keys that could be elements.

  static constexpr uint64_t kMaxIndex = uint64_t{1} << 30;
  static bool is_index(Value key) { return key.is_integer() && key.payload() <= kMaxIndex; }

  static void visit_references(gc::Cell& cell, gc::Visitor& visitor);

 private:
  uint32_t* buckets() const { return reinterpret_cast<uint32_t*>(const_cast<HashPart*>(this) + 1); }
  Entry* first_entry() const { return reinterpret_cast<Entry*>(buckets() + bucket_mask_ + 1); }

  template <class Matches>
  WEFT_INLINE Entry* search(uint32_t hash, Matches matches) const {
    Entry* before_first = first_entry() - 1;
    for (uint32_t link = buckets()[hash & bucket_mask_]; link != 0; link = before_first[link].link)
      if (matches(before_first[link])) return &before_first[link];
    return nullptr;
  }
  WEFT_INLINE Entry* find_word(uint64_t word, uint32_t hash) const {
    return search(hash, [&](const Entry& entry) { return entry.key.word == word; });
  }
  Entry* find_by_contents(Value key) const;
  Entry* find_removed(Value key, uint32_t hash) const;
  Entry& append(Entry entry);

  uint32_t bucket_mask_;
  uint32_t capacity_;
  uint32_t used_;
  uint32_t size_;
  uint32_t index_count_;
  uint32_t first_present_;
};

}  // namespace weft
