// A heap with one kind of cell, which has both sorts of reference and reports its death.
#pragma once

#include <sched.h>

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "gc/heap.h"

namespace weft::gc {

struct Node : Cell {
  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }

  Node* pointer;
  uint64_t slot_count;
  uint64_t id;
};

// With no helper thread, an epoch does its own decrements, so a test can tell in which epoch a cell goes.
class OnOneCore {
 public:
  OnOneCore() {
    WEFT_CHECK(sched_getaffinity(0, sizeof before_, &before_) == 0);
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    WEFT_CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
  }
  ~OnOneCore() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  cpu_set_t before_;
};

class TestHeap final : public Host {
 public:
  explicit TestHeap(HeapOptions options = {.verify = true}) : heap(*this, options) {
    heap.register_kind(kNode,
                       {.name = "node", .visit_references = visit_node, .destroy = destroy_node, .has_slot_log = true});
  }
  ~TestHeap() {
    roots.clear();
    words.clear();
    heap.destroy_cells();
  }

  static size_t bytes_for(size_t slot_count) {
    return Heap::bytes_with_slot_log(sizeof(Node) + slot_count * sizeof(Slot));
  }
  Node* make(size_t slot_count = 1) {
    auto* node = static_cast<Node*>(heap.allocate(bytes_for(slot_count)));
    node->kind = kNode;
    node->slot_count = slot_count;
    node->id = ++last_id_;
    return node;
  }
  Node* make_tracked(size_t slot_count = 1) {
    Node* node = make(slot_count);
    heap.track(*node);
    alive.insert(node->id);
    return node;
  }

  void set_slot(Node* node, size_t index, Node* target) {
    Slot& slot = node->slots()[index];
    if (target || slot.holds_cell()) heap.will_store(*node, slot);
    slot.word =
        target ? reinterpret_cast<uint64_t>(target) >> 1 | uint64_t{Slot::kFirstCellCode} << Slot::kCodeShift : 0;
  }
  void set_pointer(Node* node, Node* target) {
    heap.will_replace(*node, node->pointer, target);
    node->pointer = target;
  }

  // Gives the node itself if it could grow in its place, and otherwise a larger one that has taken over its slots.
  Node* grow(Node* node, size_t slot_count) {
    if (heap.try_grow(*node, bytes_for(slot_count))) {
      std::fill(node->slots() + node->slot_count, node->slots() + slot_count, Slot{});
      node->slot_count = slot_count;
      return node;
    }
    Node* larger = make(slot_count);
    std::copy_n(node->slots(), node->slot_count, larger->slots());
    heap.hand_over_slots(*node, *larger);
    return larger;
  }

  bool collect(Collection collection = Collection::Scheduled) {
    is_requested = false;
    return heap.collect(collection);
  }
  void poll() {
    if (is_requested) collect();
  }
  // Keeps enough alive that the next few scheduled collections are not full ones.
  void add_ballast() {
    heap.retain(*(ballast_ = make(8 << 20)));
    collect(Collection::Full);
  }
  void drop_ballast() { heap.release(*ballast_); }

  void visit_roots(RootVisitor& visitor) override {
    for (Node* root : roots) visitor.root(root);
    visitor.conservative(words.data(), words.data() + words.size());
  }
  void request_collection() override { is_requested = true; }
  void cell_died(Cell& cell) override { observed_deaths.push_back(&cell); }

  Heap heap;
  std::vector<Node*> roots;
  std::vector<const void*> words;      // Conservative roots.
  std::unordered_set<uint64_t> alive;  // Tracked nodes.
  std::vector<Cell*> observed_deaths;
  bool is_requested = false;
  static inline size_t visits = 0;

 private:
  static constexpr uint8_t kNode = 1;

  static void visit_node(Cell& cell, Visitor& visitor) {
    auto& node = static_cast<Node&>(cell);
    visits++;
    visitor.pointer(node.pointer);
    if (node.owns_slots()) visitor.slots(node.slots(), node.slot_count);
  }
  static void destroy_node(Heap& heap, Cell& cell) {
    WEFT_CHECK(static_cast<TestHeap&>(heap.host()).alive.erase(static_cast<Node&>(cell).id) == 1);
  }

  uint64_t last_id_ = 0;
  Node* ballast_ = nullptr;
};

}  // namespace weft::gc
