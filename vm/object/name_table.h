// The names of a shape in order of their slots, and a hash index of them. A shape and its descendants share one table,
// and each uses the first `slot_count` names. Later names may be dead strings, so names are compared only by address.
#pragma once

#include <span>
#include <vector>

#include "vm/object/string.h"

namespace weft {

class NameTable {
 public:
  static constexpr uint32_t kMissing = UINT32_MAX;

  explicit NameTable(size_t expected_count = 0) : buckets_(buckets_for(expected_count)) {
    names_.reserve(expected_count);
    attributes_.reserve(expected_count);
  }
  NameTable(const NameTable& model, size_t count)
      : names_(model.names_.data(), model.names_.data() + count),
        attributes_(model.attributes_.data(), model.attributes_.data() + count) {
    reindex();
  }

  std::span<String* const> names() const { return names_; }
  uint8_t attributes_at(uint32_t slot) const { return attributes_[slot]; }

  uint32_t find(const String* name) const {
    size_t mask = buckets_.size() - 1;
    for (size_t i = name->cached_hash & mask; buckets_[i] != 0; i = (i + 1) & mask)
      if (names_[buckets_[i] - 1] == name) return buckets_[i] - 1;
    return kMissing;
  }

  void append(String* name, uint8_t attributes) {
    attributes_.push_back(attributes);
    names_.push_back(name);
    if (2 * names_.size() > buckets_.size())
      reindex();
    else
      index(names_.size() - 1);
  }

 private:
  static size_t buckets_for(size_t count) { return std::bit_ceil(2 * count + 8); }

  void reindex() {
    buckets_.assign(buckets_for(names_.size()), 0);
    for (size_t slot = 0; slot < names_.size(); slot++) index(slot);
  }

  void index(size_t slot) {
    size_t mask = buckets_.size() - 1;
    size_t i = names_[slot]->cached_hash & mask;
    while (buckets_[i] != 0) i = (i + 1) & mask;
    buckets_[i] = static_cast<uint16_t>(slot + 1);
  }

  std::vector<String*> names_;
  std::vector<uint8_t> attributes_;
  std::vector<uint16_t> buckets_;  // A slot plus 1, or 0.
};

}  // namespace weft
