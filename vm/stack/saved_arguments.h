// The arguments that a thread's frames were entered with, while a debugger is attached. Nothing tells it when a frame
// ends: an entry goes when another frame takes its place, or at the next collection.
#pragma once

#include <span>
#include <vector>

#include "vm/object/value.h"

namespace weft {

class SavedArguments {
 public:
  struct Entry {
    const void* frame;
    Value value;
  };

  void push(const void* frame, std::span<const Value> values) {  // For the innermost frame.
    while (!entries_.empty() && entries_.back().frame >= frame) entries_.pop_back();
    for (Value value : values) entries_.push_back({frame, value});
  }
  void replace(const void* frame, std::span<const Value> values);
  std::span<const Entry> of(const void* frame) const;
  void keep_only(std::span<const void* const> frames);  // They are innermost first.

  std::span<const Entry> all() const { return entries_; }

 private:
  std::vector<Entry> entries_;  // Outermost first.
};

}  // namespace weft
