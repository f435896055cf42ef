#include "profiler/call_tree.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "vm/stack/profile_probe.h"

namespace weft::profiler {
namespace {

CallTree::Node& put_first(CallTree::Node& parent, CallTree::Node& child) {
  child.next_sibling = std::exchange(parent.first_child, &child);
  if (child.next_sibling != nullptr) child.next_sibling->previous_sibling = &child;
  return child;
}

}  // namespace

CallTree::CallTree() { nodes_.push_back({0, add_function({.name = "(root)", .language = "runtime"})}); }

uint32_t CallTree::add_function(ProfiledFunction function) {
  functions.push_back(std::move(function));
  return static_cast<uint32_t>(functions.size() - 1);
}

// Most functions call only a few others, so a short walk of the children is fastest. The map is for those that call
// thousands.
WEFT_TRACING CallTree::Node* CallTree::search(Node& parent, const void* key) {
  constexpr int kLongestWalk = 16;
  Node* child = parent.first_child;
  for (int steps = 0; child != nullptr && child->key != key; steps++) {
    if (steps < kLongestWalk) {
      child = child->next_sibling;
    } else {
      auto found = children_.find({&parent, key});
      child = found != children_.end() ? found->second : nullptr;
    }
  }
  if (child == nullptr) return nullptr;
  child->previous_sibling->next_sibling = child->next_sibling;
  if (child->next_sibling != nullptr) child->next_sibling->previous_sibling = child->previous_sibling;
  return &put_first(parent, *child);
}

CallTree::Node& CallTree::link(Node& parent, const void* key, uint32_t function) {
  nodes_.push_back({.index = static_cast<uint32_t>(nodes_.size()),
                    .function = function,
                    .depth = parent.depth + 1,
                    .parent = &parent,
                    .key = key});
  children_[{&parent, key}] = &nodes_.back();
  return put_first(parent, nodes_.back());
}

CallTree::Node& CallTree::add_child(Node& parent, const void* key, uint32_t function) {
  if (nodes_.size() < kMaxNodes && parent.depth < kMaxDepth) return link(parent, key, function);
  for (Node* earlier = &parent; earlier != nullptr; earlier = earlier->parent) {
    if (earlier->key == key) return *earlier;
  }
  if (nodes_.size() < kMaxNodes && parent.depth < 2 * kMaxDepth) return link(parent, key, function);
  if (other_root_ == nullptr)
    other_root_ = &link(root(), this, add_function({.name = kOtherPaths, .language = "runtime"}));
  other_paths_.resize(functions.size());
  if (other_paths_[function] == nullptr) other_paths_[function] = &link(*other_root_, key, function);
  return *other_paths_[function];
}

Ticks CallTree::subtract_overhead(std::span<const double> ticks_per_event) {
  Ticks sum = 0;
  for (Node& node : nodes_) {
    auto estimate = static_cast<Ticks>(static_cast<double>(node.events) * ticks_per_event[node.function]);
    Ticks overhead = std::min(node.self - node.in_long_stretches, estimate);
    node.self -= overhead;
    functions[node.function].overhead += overhead;
    sum += overhead;
  }
  return sum;
}

void CallTree::absorb(const CallTree& other, std::span<const uint32_t> numbers) {
  for (size_t index = 0; const ProfiledFunction& theirs : other.functions) {
    ProfiledFunction& ours = functions[numbers[index++]];
    for (size_t tier = 0; tier < ours.by_tier.size(); tier++) ours.by_tier[tier] += theirs.by_tier[tier];
    for (const auto& [line, time] : theirs.by_line) ours.by_line[line] += time;
    ours.overhead += theirs.overhead;
    ours.off_processor += theirs.off_processor;
  }
  // The other tree has kept its own depth within bounds, so only the number of nodes can pass a limit here.
  std::vector<Node*> twins;
  for (const Node& theirs : other.nodes_) {
    uint32_t function = numbers[theirs.function];
    const void* key = std::bit_cast<const void*>(uintptr_t{function});
    Node* ours = theirs.parent == nullptr ? &root() : find_child(*twins[theirs.parent->index], key);
    if (ours == nullptr) {
      Node& parent = *twins[theirs.parent->index];
      ours = nodes_.size() < 2 * kMaxNodes ? &link(parent, key, function) : &add_child(parent, key, function);
    }
    ours->calls += theirs.calls;
    ours->alive += theirs.alive;
    ours->self += theirs.self;
    twins.push_back(ours);
  }
}

void CallTree::finish() {
  for (Node& node : nodes_ | std::views::reverse) {
    node.total += node.self;
    if (node.parent != nullptr) node.parent->total += node.total;
  }
}

std::vector<const CallTree::Node*> CallTree::path_to(const Node& node) const {
  std::vector<const Node*> path(node.depth);
  for (const Node* step = &node; step->parent != nullptr; step = step->parent) path[step->depth - 1] = step;
  return path;
}

std::vector<CallTree::Row> CallTree::rows() const {
  std::vector<Row> rows(functions.size());
  for (const Node& node : nodes_) {
    Row& row = rows[node.function];
    row.function = node.function;
    row.calls += node.calls;
    row.self += node.self;
    const Node* outer = node.parent;
    while (outer != nullptr && outer->function != node.function) outer = outer->parent;
    if (outer == nullptr) row.total += node.total;
  }
  std::erase_if(rows, [](const Row& row) { return row.function == 0 || (row.calls == 0 && row.total == 0); });
  std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(~row.self, row.function); });
  return rows;
}

}  // namespace weft::profiler
