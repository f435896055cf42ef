#include <gtest/gtest.h>

#include <random>

#include "tests/unit/gc/test_heap.h"

namespace weft::gc {
namespace {

Node* make_chain(TestHeap& test, size_t length, bool is_ring) {
  Node* last = test.make(0);
  Node* first = last;
  for (size_t i = 1; i < length; i++) {
    Node* node = test.make(0);
    node->pointer = first;
    first = node;
  }
  if (is_ring) last->pointer = first;
  return first;
}

TEST(Cycles, TenMillionInAChainOrARingAreFreedWithoutRecursion) {
  for (bool is_ring : {false, true}) {
    TestHeap test({});
    test.roots = {make_chain(test, 10'000'000, is_ring)};
    test.collect(Collection::Full);
    test.roots.clear();
    test.collect(Collection::Full);
    EXPECT_EQ(test.heap.bytes_in_use(), 0U);
  }
}

TEST(Cycles, AFewHugeCyclesTriggerTrialDeletion) {
  OnOneCore alone;
  TestHeap test({});
  test.add_ballast();
  for (int i = 0; i < 4; i++) {
    test.roots = {make_chain(test, 300'000, true)};
    EXPECT_FALSE(test.collect());
  }
  EXPECT_EQ(test.heap.statistics().cycle_collected, 900'000U);
}

TEST(Cycles, TakesOverAMillionCandidatesInBatches) {
  OnOneCore alone;
  TestHeap test({});
  test.add_ballast();
  for (int i = 0; i < 1'100'000; i++) test.roots.push_back(make_chain(test, 1, true));
  test.collect(Collection::Full);
  std::ranges::fill(test.roots, test.make());  // So many increments let one epoch do every decrement.
  EXPECT_FALSE(test.collect());
  EXPECT_LT(test.heap.statistics().cycle_collected, 100'000U);
  test.roots.clear();
  for (int pause = 0; pause < 40; pause++) test.collect();
  EXPECT_EQ(test.heap.statistics().cycle_collected, 1'100'000U);
}

TEST(Cycles, ACandidateIsBufferedOnceAndLeavesWhenFreed) {
  TestHeap test({});
  test.add_ballast();
  Node* holder = test.make(3);
  Node* shared = test.make();
  test.roots = {holder};
  for (size_t i = 0; i < 3; i++) test.set_slot(holder, i, shared);
  test.collect(Collection::Full);
  test.collect();
  uint64_t others = test.heap.statistics().roots;
  for (size_t i = 0; i < 3; i++) {
    test.set_slot(holder, i, nullptr);
    test.collect();
    EXPECT_EQ(test.heap.statistics().roots, others + (i < 2));
  }
}

TEST(Cycles, TheThresholdFollowsTheYield) {
  OnOneCore alone;
  TestHeap test({});
  test.add_ballast();
  uint64_t at_first = test.heap.statistics().threshold;
  Node* holder = test.make();
  for (int i = 0; i < 20'000; i++) {
    Node* node = test.make();
    test.set_pointer(node, std::exchange(holder, node));
    test.roots.push_back(node);
  }
  test.collect();
  test.roots = {holder};
  test.collect();
  uint64_t after_fruitless_run = test.heap.statistics().threshold;
  EXPECT_GT(after_fruitless_run, at_first);

  for (uint64_t i = 0; i < after_fruitless_run; i++) test.roots.push_back(make_chain(test, 1, true));
  test.collect(Collection::Full);
  test.roots = {holder};
  EXPECT_FALSE(test.collect());
  EXPECT_LT(test.heap.statistics().threshold, after_fruitless_run);
}

TEST(Cycles, ARoutineRunDoesNotFollowGarbageThroughTheLiveHeap) {
  OnOneCore alone;
  TestHeap test({});
  test.add_ballast();
  Node* holder = test.make();
  Node* live = make_chain(test, 1'000'000, true);
  test.set_pointer(holder, live);
  test.roots = {holder};
  test.collect(Collection::Full);
  TestHeap::visits = 0;
  for (int i = 0; i < 30'000; i++) {
    Node* garbage = test.roots.emplace_back(test.make());
    garbage->pointer = garbage;
    test.set_slot(garbage, 0, live);
  }
  test.collect();
  test.roots = {holder};
  EXPECT_FALSE(test.collect());
  EXPECT_EQ(test.heap.statistics().cycle_collected, 30'000U);
  EXPECT_LT(TestHeap::visits, 400'000U);
}

TEST(Cycles, ATenuredCycleWaitsForAFullRun) {
  TestHeap test({.stress = true, .verify = true});
  test.add_ballast();
  Node* cycle = test.roots.emplace_back(test.make_tracked());
  cycle->pointer = cycle;
  test.collect(Collection::Full);
  test.collect(Collection::Full);
  test.roots.clear();
  while (!test.collect()) ASSERT_EQ(test.alive.size(), 1U);
  EXPECT_TRUE(test.alive.empty());
  test.drop_ballast();
}

TEST(Cycles, FreeingAHugeChainIsSpreadOverEpochs) {
  TestHeap test({});
  test.add_ballast();
  size_t before = test.heap.bytes_in_use();
  test.roots = {make_chain(test, 1'000'000, false)};
  test.collect(Collection::Full);
  test.roots.clear();
  int epochs = 0;
  for (; test.heap.bytes_in_use() > before; epochs++) ASSERT_FALSE(test.collect());
  EXPECT_GT(epochs, 5);
  EXPECT_LT(epochs, 50);
}

// The program hides a live ring behind what is already marked, and drops another, while the marking is under way.
TEST(Cycles, AFullRunGoesInStepsAndMissesNothingThatMoves) {
  constexpr size_t kLength = 2'000'000;
  TestHeap test({});
  Node* holder = test.roots.emplace_back(test.make(2));
  Node* hidden = test.make_tracked();
  Node* far_end = test.make();
  test.set_slot(far_end, 0, hidden);
  Node* chain = make_chain(test, kLength, false);
  Node* last = chain;
  while (last->pointer != nullptr) last = last->pointer;
  last->pointer = far_end;
  test.set_slot(holder, 0, chain);
  test.roots.push_back(make_chain(test, kLength, true));
  test.collect(Collection::Full);
  test.collect(Collection::Full);
  test.roots.pop_back();
  size_t before = test.heap.bytes_in_use();

  test.heap.charge_outside(size_t{1} << 40);
  ASSERT_FALSE(test.collect());
  test.set_slot(holder, 1, hidden);
  test.set_slot(far_end, 0, nullptr);
  size_t most_visits = 0;
  for (int epochs = 0; test.heap.bytes_in_use() > before / 2 + 1000; epochs++) {
    ASSERT_LT(epochs, 100);
    TestHeap::visits = 0;
    test.collect();
    most_visits = std::max(most_visits, TestHeap::visits);
  }
  EXPECT_EQ(test.alive.size(), 1U);
  EXPECT_LT(most_visits, kLength / 2);
}

std::vector<Node*> reachable_nodes(const TestHeap& test) {
  std::unordered_set<Node*> seen{nullptr};
  std::vector<Node*> nodes;
  auto add = [&](Node* node) {
    if (seen.insert(node).second) nodes.push_back(node);
  };
  for (Node* root : test.roots) add(root);
  for (size_t i = 0; i < nodes.size(); i++) {
    Node* node = nodes[i];
    add(node->pointer);
    for (Slot& slot : std::span(node->slots(), node->slot_count)) add(static_cast<Node*>(slot.cell()));
  }
  return nodes;
}

// Under stress, collections of all three sorts follow each other closely.
TEST(Cycles, RandomGraphsAgreeWithReachability) {
  for (unsigned seed = 1; seed <= 12; seed++) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    TestHeap test({.stress = true, .verify = true});
    test.roots.resize(8);
    for (int epoch = 0; epoch < 300; epoch++) {
      std::vector<Node*> nodes = reachable_nodes(test);
      for (Node* node : nodes) ASSERT_TRUE(test.alive.contains(node->id));
      nodes.push_back(test.make_tracked());
      for (int step = 0; step < 60; step++) {
        Node* node = nodes[random() % nodes.size()];
        Node* target = random() % 4 == 0 ? nullptr : nodes[nodes.size() - 1 - random() % std::min(nodes.size(), 30UL)];
        switch (random() % 16) {
          case 0: test.roots[random() % test.roots.size()] = target; break;
          case 1: nodes.push_back(test.make_tracked(random() % 40 == 0 ? 1 + random() % 3000 : 1)); break;
          case 2 ... 5: nodes.push_back(test.make_tracked(1 + random() % 3)); break;
          case 6 ... 8: test.set_pointer(node, target); break;
          default: test.set_slot(node, random() % node->slot_count, target);
        }
      }
      bool is_at_once = random() % 40 == 0;
      test.collect(is_at_once ? Collection::Full : Collection::Scheduled);
      if (is_at_once) ASSERT_EQ(test.alive.size(), reachable_nodes(test).size());
    }
    EXPECT_GT(test.heap.statistics().cycle_collected, 0U);
  }
}

}  // namespace
}  // namespace weft::gc
