#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "tests/unit/gc/test_heap.h"

namespace weft::gc {
namespace {

TEST(Heap, MemoryIsZeroedAtEverySizeWhenReused) {
  TestHeap test;
  for (int round = 0; round < 3; round++) {
    for (size_t bytes : {16, 48, 1280, 1281, 5000, 16384, 16385, 32768, 300000}) {
      for (int i = 0; i < 5; i++) {
        auto* memory = static_cast<char*>(test.heap.allocate(bytes));
        ASSERT_EQ(std::count(memory, memory + bytes, 0), static_cast<ptrdiff_t>(bytes));
        std::memset(memory, 1, bytes);
      }
    }
    test.collect();
    EXPECT_EQ(test.heap.bytes_in_use(), 0U);
  }
}

TEST(Heap, RefusesAnImpossibleSize) {
  TestHeap test;
  EXPECT_EQ(test.heap.allocate(size_t{1} << 45), nullptr);
  EXPECT_EQ(test.heap.allocate(SIZE_MAX), nullptr);
}

TEST(Heap, CountsBytesExactly) {
  TestHeap test;
  test.roots = {test.make(1)};
  test.make(2);
  EXPECT_EQ(test.heap.bytes_in_use(), 40U + 48U);
  test.collect();
  EXPECT_EQ(test.heap.bytes_in_use(), 40U);
}

TEST(Heap, CountsAloneFreeWhatIsNotACycle) {
  TestHeap test;
  test.add_ballast();
  Node* parent = test.make_tracked();
  test.roots = {parent};
  test.set_slot(parent, 0, test.make_tracked());
  test.set_pointer(parent, test.make_tracked());
  test.make_tracked();
  EXPECT_FALSE(test.collect());
  EXPECT_EQ(test.alive.size(), 3U);

  test.set_slot(parent, 0, test.make_tracked());
  test.set_slot(parent, 0, nullptr);
  EXPECT_FALSE(test.collect());
  EXPECT_EQ(test.alive.size(), 2U);

  test.roots.clear();
  EXPECT_FALSE(test.collect());
  EXPECT_TRUE(test.alive.empty());
  EXPECT_EQ(test.heap.statistics().cycle_collected, 0U);
  test.drop_ballast();
}

TEST(Heap, ConservativeWordsHoldYoungAndOldCellsByTheirInsides) {
  TestHeap test;
  Node* small = test.make_tracked();
  Node* large = test.make_tracked(10000);
  Node* dead = test.make_tracked();
  test.words = {small->slots(), large->slots() + 9999, nullptr, &test, dead->slots() + 20};
  test.collect();
  EXPECT_EQ(test.alive.size(), 2U);
  test.words.push_back(dead);
  test.collect(Collection::Full);
  EXPECT_EQ(test.alive.size(), 2U);
  test.words = {dead};
  test.collect();
  EXPECT_EQ(test.heap.bytes_in_use(), 0U);
}

TEST(Heap, RetainedCellsLiveUntilReleasedAsOften) {
  TestHeap test;
  Node* node = test.make_tracked();
  test.heap.retain(*node);
  test.heap.retain(*node);
  test.heap.release(*node);
  test.collect(Collection::Full);
  EXPECT_EQ(test.alive.size(), 1U);
  test.heap.release(*node);
  test.collect();
  EXPECT_TRUE(test.alive.empty());
}

TEST(Heap, ReportsObservedDeathsOnce) {
  TestHeap test;
  Node* young = test.make_tracked();
  Node* old = test.make();
  test.roots = {old};
  for (Node* node : {young, old, young}) test.heap.observe(*node);
  test.collect();
  test.roots.clear();
  test.collect();
  EXPECT_EQ(test.observed_deaths, (std::vector<Cell*>{young, old}));
}

TEST(Heap, RequestsCollectionsOnlyWhileAutomatic) {
  TestHeap test;
  test.heap.set_automatic(false);
  for (int i = 0; i < 200'000; i++) test.make();
  test.heap.charge_outside(100 << 20);
  EXPECT_FALSE(test.is_requested);
  test.collect();
  test.heap.set_automatic(true);
  test.heap.charge_outside(100 << 20);
  EXPECT_TRUE(test.is_requested);
}

TEST(Heap, ReturnsFreedMemoryToTheSystem) {
  TestHeap test;
  constexpr size_t kSlots = 2 << 20;
  Node* node = test.make(kSlots);
  Node* neighbour = test.make();  // It keeps their segment mapped.
  test.roots = {node, neighbour};
  for (size_t i = 0; i < kSlots; i++) test.set_slot(node, i, neighbour);
  test.collect();
  auto resident_pages = [&] {
    std::vector<unsigned char> pages(kSlots * sizeof(Slot) / 4096);
    EXPECT_EQ(mincore(node, kSlots * sizeof(Slot), pages.data()), 0);
    return std::ranges::count_if(pages, [](unsigned char page) { return (page & 1) != 0; });
  };
  auto before = resident_pages();
  test.roots = {neighbour};
  test.collect(Collection::Full);
  EXPECT_LT(resident_pages(), before / 3);
}

TEST(Heap, FinalizesInReverseOrderOfMarkingOnceAndIntact) {
  TestHeap test;
  Node* nodes[] = {test.make_tracked(), test.make_tracked(), test.make_tracked()};
  test.set_slot(nodes[0], 0, nodes[1]);
  test.set_slot(nodes[1], 0, test.make_tracked());
  for (int i : {2, 0, 1, 2}) test.heap.mark_for_finalization(*nodes[i]);
  test.collect(Collection::Full);
  test.collect(Collection::Full);
  EXPECT_EQ(test.alive.size(), 4U);
  for (int i : {1, 0, 2}) EXPECT_EQ(test.heap.next_to_finalize(), nodes[i]);
  EXPECT_FALSE(test.heap.has_finalization_queue());

  test.heap.mark_for_finalization(*nodes[2]);
  test.collect(Collection::Full);
  EXPECT_EQ(test.alive.size(), 1U);
  EXPECT_EQ(test.heap.next_to_finalize(), nodes[2]);
  EXPECT_EQ(test.heap.next_to_finalize(), nullptr);
}

TEST(Heap, AllocationAloneLeadsToFinalization) {
  TestHeap test({});
  test.add_ballast();
  test.heap.mark_for_finalization(*test.make());
  for (int i = 0; i < 10'000'000 && !test.heap.has_finalization_queue(); i++) {
    test.make(20);
    test.poll();
  }
  EXPECT_TRUE(test.heap.has_finalization_queue());
}

TEST(Heap, ALargeCellThatIsReplacedHandsItsReferencesOver) {
  TestHeap test;
  test.add_ballast();
  constexpr size_t kSlots = 1000;
  Node* array = test.roots.emplace_back(test.make(kSlots));
  for (size_t i = 0; i < kSlots; i++) test.set_slot(array, i, test.make_tracked(0));
  test.collect();
  test.set_slot(array, 7, test.make_tracked(0));
  test.roots = {test.grow(test.grow(array, 2 * kSlots), 200 * kSlots)};
  EXPECT_FALSE(array->owns_slots());
  test.collect();
  EXPECT_EQ(test.alive.size(), kSlots);
  test.roots.clear();
  test.collect();
  EXPECT_TRUE(test.alive.empty());
  test.drop_ballast();
}

TEST(Heap, ACellWithRoomToGrowDoesSoInItsPlace) {
  TestHeap test;
  constexpr size_t kSlots = 1 << 20;
  auto* array = static_cast<Node*>(test.heap.allocate_slowly(TestHeap::bytes_for(kSlots), SIZE_MAX, Growth::Likely));
  *array = *test.make(0);
  array->slot_count = kSlots;
  test.roots = {array};
  for (size_t slots = 2 * kSlots; slots <= 8 * kSlots; slots *= 2) {
    test.collect();
    test.set_slot(array, array->slot_count - 1, test.make_tracked());
    ASSERT_EQ(test.grow(array, slots), array);
  }
  test.collect(Collection::Full);
  EXPECT_EQ(test.alive.size(), 3U);
}

TEST(Heap, ACellThatIsOnlyMarkedForFinalizationIsDueWithoutAFullRun) {
  TestHeap test;
  test.add_ballast();
  Node* kept = test.roots.emplace_back(test.make());
  Node* dropped = test.make();
  for (Node* node : {kept, dropped}) test.heap.mark_for_finalization(*node);
  EXPECT_FALSE(test.collect());
  EXPECT_EQ(test.heap.next_to_finalize(), dropped);
  EXPECT_EQ(test.heap.next_to_finalize(), nullptr);
  test.drop_ballast();
}

TEST(HeapDeathTest, VerifierFindsAMissingBarrier) {
  auto store_without_barrier = [] {
    TestHeap test;
    test.roots = {test.make(), test.make()};
    test.collect();
    test.roots[0]->pointer = test.roots[1];
    test.collect();
  };
  EXPECT_DEATH(store_without_barrier(), "node at .* has too low a count");
}

}  // namespace
}  // namespace weft::gc
