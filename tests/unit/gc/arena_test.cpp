#include "gc/arena.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "tests/unit/gc/test_heap.h"

namespace weft::gc {
namespace {

TEST(Arena, KnowsEachOfItsAddressesAndNoOther) {
  Arena arena;
  Arena other;
  std::mt19937 random(1);
  std::map<char*, std::pair<Block*, size_t>> taken;
  for (int step = 0; step < 3000; step++) {
    if (taken.size() > 40 || (!taken.empty() && random() % 3 == 0)) {
      auto [first, count] = taken.extract(std::next(taken.begin(), std::ssize(taken) / 2)).mapped();
      arena.give_back(first, count);
      if (step % 50 == 0) arena.return_to_system(0);
      continue;
    }
    size_t count = 1 + random() % (step % 7 == 0 ? 2 * Segment::kMaxCapacity : 20);
    Block* first = arena.take(count);
    ASSERT_NE(first, nullptr);
    char* start = Segment::start_of(*first);
    char* last = start + count * Block::kBytes - 1;
    auto after = taken.lower_bound(start);
    ASSERT_TRUE(after == taken.end() || after->first > last);
    ASSERT_TRUE(after == taken.begin() ||
                std::prev(after)->first + std::prev(after)->second.second * Block::kBytes <= start);
    EXPECT_EQ(&Segment::block_of(start), first);
    EXPECT_EQ(arena.find_block(last), count > Segment::kMaxCapacity ? first : first + count - 1);
    EXPECT_FALSE(other.contains(start));
    EXPECT_FALSE(arena.contains(first));
    taken[start] = {first, count};
  }
}

TEST(Arena, UnmapsWhatHasEmptied) {
  Arena arena;
  std::vector<Block*> blocks;
  blocks.reserve(3 * Segment::kBlocks);
  for (size_t i = 0; i < 3 * Segment::kBlocks; i++) blocks.push_back(arena.take(1));
  char* last = Segment::start_of(*blocks.back());
  for (Block* block : blocks) arena.give_back(block, 1);
  EXPECT_TRUE(arena.contains(last));
  arena.return_to_system(0);
  EXPECT_FALSE(arena.contains(last));
}

TEST(Arena, AWordThatPointsIntoAnOversizedCellKeepsIt) {
  TestHeap test;
  size_t slot_count = 2 * Segment::kBytes / sizeof(Slot);
  Node* huge = test.make_tracked(slot_count);
  test.set_slot(huge, slot_count - 1, test.make_tracked());
  test.words.push_back(&huge->slots()[slot_count - 1]);
  test.collect(Collection::Full);
  EXPECT_EQ(test.alive.size(), 2U);
  test.words.clear();
  test.collect(Collection::Full);
  EXPECT_TRUE(test.alive.empty());
}

}  // namespace
}  // namespace weft::gc
