// Memory for a syntax tree, freed all at once, and the list that links its nodes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

namespace weft::lua {

class Arena {
 public:
  template <class Node>
  Node* make() {
    static_assert(std::is_trivially_destructible_v<Node> && alignof(Node) == alignof(void*));
    if (left_ < sizeof(Node)) [[unlikely]]
      grow();
    auto* node = new (cursor_) Node{};
    cursor_ += sizeof(Node);
    left_ -= sizeof(Node);
    return node;
  }

  size_t size_in_bytes() const { return bytes_; }

 private:
  static constexpr size_t kFirstBlockBytes = 4096;
  static constexpr size_t kMaxDoublings = 4;

  void grow() {
    left_ = kFirstBlockBytes << std::min(blocks_.size(), kMaxDoublings);
    bytes_ += left_;
    cursor_ = blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(left_)).get();
  }

  std::vector<std::unique_ptr<char[]>> blocks_;
  char* cursor_ = nullptr;
  size_t left_ = 0;
  size_t bytes_ = 0;
};

// Linked through each node's `next`, so a node is in one list at most.
template <class Node>
struct List {
  struct Iterator {
    Node& operator*() const { return *node; }
    void operator++() { node = node->next; }
    bool operator==(const Iterator&) const = default;

    Node* node;
  };

  void append(Node* node) {
    (last ? last->next : first) = node;
    last = node;
    size++;
  }
  Iterator begin() const { return {first}; }
  Iterator end() const { return {nullptr}; }

  Node* first = nullptr;
  Node* last = nullptr;
  uint32_t size = 0;
};

}  // namespace weft::lua
