// The values that a host holds. A handle names a slot and carries a serial number that is unique in the process. So a
// handle that was released, or that belongs to another runtime, is recognized as invalid.
#pragma once

#include <optional>
#include <vector>

#include "gc/heap.h"
#include "vm/embed/api/weft.h"
#include "vm/object/value.h"

namespace weft::embed {

inline constexpr weft_value kFailed{.type = WEFT_TYPE_FAILED};

inline bool is_handle(weft_value value) { return value.type > WEFT_TYPE_FAILED; }

// Values are in the shared form.
class Handles {
 public:
  explicit Handles(gc::Heap& heap) : heap_(heap) {}

  weft_value keep(Value value, weft_type type);  // Until it is released.
  weft_value lend(Value value, weft_type type);  // Until it is released, or the innermost Scope ends.
  std::optional<Value> find(weft_value value) const;
  bool release(weft_value value);  // False for a handle that is not one of these.
  void release_all();

  class Scope {
   public:
    explicit Scope(Handles& handles);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Handles& handles_;
    std::optional<size_t> outer_;
  };

 private:
  struct Entry {
    Value value;
    int64_t serial = 0;  // 0 while it is free.
    weft_type type = WEFT_TYPE_NIL;
  };

  bool is_live(weft_value handle) const;

  gc::Heap& heap_;
  std::vector<Entry> entries_;
  std::vector<uint32_t> free_slots_;
  std::vector<weft_value> lent_;
  std::optional<size_t> scope_begin_;  // In `lent_`.
};

}  // namespace weft::embed
