#include "gc/sweeper.h"

#include <cstdlib>

namespace weft::gc {
namespace {

uint64_t unmarked(const CellBits& bits) { return bits.old & ~bits.marked; }

}  // namespace

Sweeper::Sweeper(Arena& arena, Counter& counter) : arena_(arena), counter_(counter) {
  arena.for_each_block([&](Block& block) {
    size_t dead = 0;
    for (const CellBits& bits : Arena::bits_in(block)) dead += std::popcount(unmarked(bits));
    if (dead == 0) return;
    dead_cells_ += dead;
    dead_bytes_ += dead * block.cell_bytes;
    blocks_.push_back(Segment::start_of(block));
    if (!block.has_noticed) return;
    Arena::for_each_cell(block, unmarked, [&](Cell& cell) {
      if ((cell.state & Cell::kNoticed) && !(cell.state & Cell::kAcyclic)) noticed_.push_back(&cell);
    });
  });
}

Sweeper::~Sweeper() {
  counter_.marks_promoted = false;
  for (void* memory : to_free_) std::free(memory);
}

// Every such cell is visited before any is destroyed, since a visit may read what another cell owns.
void Sweeper::announce_deaths() {
  for (Cell* cell : noticed_) counter_.release(*cell);
  counter_.settle_tallies();
  for (Cell* cell : std::exchange(noticed_, {})) counter_.announce_death(*cell);
}

void Sweeper::sweep(size_t budget, Undertaker* undertaker) {
  for (size_t swept = 0; !blocks_.empty() && swept < budget; blocks_.pop_back()) {
    Block* block = arena_.find_block(blocks_.back());
    if (block == nullptr) continue;
    size_t earlier = counter_.pending_decrements().size();
    Arena::for_each_cell(*block, unmarked, [&](Cell& cell) {
      swept++;
      if (undertaker != nullptr)
        undertaker->add_dead(cell);
      else if (!(cell.state & Cell::kAcyclic))
        counter_.release(cell);
    });
    if (undertaker != nullptr) continue;
    // Applies the new decrements while the block is in the cache. Those that they cause in turn wait with the rest.
    counter_.apply_decrements(counter_.pending_decrements().size() - earlier);
  }
}

}  // namespace weft::gc
