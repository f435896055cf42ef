// Lists for C++ code that calls script while it holds them. Their items are in the heap, where the scan of the machine
// stack finds them: a std::vector of values would not be seen.
#pragma once

#include "vm/js/runtime/property_key.h"
#include "vm/object/value_array.h"

namespace weft::js {

class ValueList {
 public:
  void append(Thread& thread, Value value);
  void set(Thread& thread, size_t index, Value value);
  void truncate(size_t size) { size_ = size; }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Value operator[](size_t index) const { return begin()[index]; }
  const Value* begin() const { return items_ ? items_->values().data() : nullptr; }
  const Value* end() const { return begin() + size_; }
  operator std::span<const Value>() const { return {begin(), size_}; }

 private:
  ValueArray* items_ = nullptr;
  size_t size_ = 0;
};

class KeyList {
 public:
  struct Iterator {
    PropertyKey operator*() const { return PropertyKey::from_raw(*place); }
    void operator++() { place++; }
    bool operator==(const Iterator&) const = default;

    const Value* place;
  };

  void append(Thread& thread, PropertyKey key) { keys_.append(thread, key.raw()); }

  size_t size() const { return keys_.size(); }
  PropertyKey operator[](size_t index) const { return PropertyKey::from_raw(keys_[index]); }
  Iterator begin() const { return {keys_.begin()}; }
  Iterator end() const { return {keys_.end()}; }

 private:
  ValueList keys_;
};

}  // namespace weft::js
