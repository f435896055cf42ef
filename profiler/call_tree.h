// The aggregate of a profile: one node for each call path. Its size follows the program's shape, not its running time.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "gc/base.h"
#include "profiler/functions.h"

namespace weft::profiler {

class CallTree {
 public:
  // Beyond these, a recursive call joins its earlier frame's node, and a new path is filed under "(other paths)".
  static constexpr size_t kMaxNodes = 200'000;
  static constexpr uint32_t kMaxDepth = 256;
  static constexpr const char* kOtherPaths = "(other paths)";

  struct Node {
    uint32_t index;
    uint32_t function;
    uint32_t depth = 0;
    Node* parent = nullptr;
    Node* first_child = nullptr;
    Node* next_sibling = nullptr;
    Node* previous_sibling = nullptr;
    const void* key = nullptr;  // The address by which a recorder identifies the function.
    uint64_t calls = 0;
    uint64_t events = 0;  // How many traced events have ended a stretch of its self time.
    Ticks self = 0;
    Ticks total = 0;              // After `finish`.
    Ticks in_long_stretches = 0;  // The part of `self` from long gaps between events, where overhead is negligible.
    uint64_t alive = 0;           // In a profile of allocations, the bytes of `self` that are still alive.
    bool was_inlined = false;
  };

  struct Row {
    uint32_t function;
    uint64_t calls = 0;
    Ticks self = 0, total = 0;
  };

  CallTree();

  uint32_t add_function(ProfiledFunction function);
  Node& root() { return nodes_.front(); }

  // The child that was used last is kept first.
  WEFT_INLINE Node* find_child(Node& parent, const void* key) {
    return parent.first_child != nullptr && parent.first_child->key == key ? parent.first_child : search(parent, key);
  }
  Node& add_child(Node& parent, const void* key, uint32_t function);
  void forget_key(Node& node) { children_.erase({node.parent, std::exchange(node.key, nullptr)}); }

  // Subtracts from each node what its events cost to trace, at a rate given for each function. Returns the sum.
  Ticks subtract_overhead(std::span<const double> ticks_per_event);
  // Adds another tree to this one. `numbers` maps the other's function indices to this tree's.
  void absorb(const CallTree& other, std::span<const uint32_t> numbers);
  void finish();

  const std::deque<Node>& nodes() const { return nodes_; }  // A parent comes before its children.
  const ProfiledFunction& function_of(const Node& node) const { return functions[node.function]; }
  std::vector<const Node*> path_to(const Node& node) const;  // Without the root.
  std::vector<Row> rows() const;                             // By self time. Recursion counts once in a total.

  std::vector<ProfiledFunction> functions;

 private:
  Node* search(Node& parent, const void* key);
  Node& link(Node& parent, const void* key, uint32_t function);

  std::deque<Node> nodes_;
  std::map<std::pair<const Node*, const void*>, Node*> children_;  // By parent and key.
  std::vector<Node*> other_paths_;                                 // By function.
  Node* other_root_ = nullptr;
};

}  // namespace weft::profiler
