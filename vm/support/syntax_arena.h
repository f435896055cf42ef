// Memory for a compiler's syntax tree, and the list that links its nodes. No node is destroyed: the arena frees them
// all at once, or all those that were made since a mark.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace weft {

class SyntaxArena {
 public:
  struct Mark {
    size_t block_count, bytes;
    char* cursor;
    char* limit;
  };

  template <class T, class... Fields>
  T* make(Fields... fields) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    return new (allocate(sizeof(T))) T{fields...};
  }
  template <class T>
  std::span<T> make_array(size_t count) {
    std::span array(static_cast<T*>(allocate(count * sizeof(T))), count);
    std::ranges::fill(array, T{});
    return array;
  }
  std::string_view copy(std::string_view text) {
    auto* bytes = static_cast<char*>(allocate(text.size()));
    std::ranges::copy(text, bytes);
    return {bytes, text.size()};
  }

  size_t size_in_bytes() const { return bytes_; }

  Mark mark() const { return {blocks_.size(), bytes_, cursor_, limit_}; }
  void release(Mark mark) {
    blocks_.resize(mark.block_count);
    bytes_ = mark.bytes;
    cursor_ = mark.cursor;
    limit_ = mark.limit;
  }

 private:
  static constexpr size_t kAlignment = 8;
  static constexpr size_t kFirstBlockBytes = 4096;
  static constexpr size_t kMaxDoublings = 4;

  void* allocate(size_t bytes) {
    bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
    if (static_cast<size_t>(limit_ - cursor_) < bytes) [[unlikely]]
      grow(bytes);
    cursor_ += bytes;
    return cursor_ - bytes;
  }
  [[gnu::noinline]] void grow(size_t needed) {
    size_t bytes = std::max(needed, kFirstBlockBytes << std::min(blocks_.size(), kMaxDoublings));
    cursor_ = blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(bytes)).get();
    limit_ = cursor_ + bytes;
    bytes_ += bytes;
  }

  std::vector<std::unique_ptr<char[]>> blocks_;
  size_t bytes_ = 0;
  char* cursor_ = nullptr;
  char* limit_ = nullptr;
};

// Linked through each node's `next`, so a node is in one list at most.
template <class T>
struct List {
  struct Iterator {
    T& operator*() const { return *node; }
    void operator++() { node = static_cast<T*>(node->next); }
    bool operator==(const Iterator&) const = default;

    T* node;
  };

  void append(T* node) {
    if (last) {
      last->next = node;
    } else {
      first = node;
    }
    last = node;
    size++;
  }
  bool empty() const { return size == 0; }
  Iterator begin() const { return {first}; }
  Iterator end() const { return {nullptr}; }

  T* first = nullptr;
  T* last = nullptr;
  uint32_t size = 0;
};

}  // namespace weft
