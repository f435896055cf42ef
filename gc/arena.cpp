#include "gc/arena.h"

#include <algorithm>
#include <functional>

#include "gc/poison.h"
#include "gc/spares.h"
#include "gc/system_memory.h"

namespace weft::gc {
namespace {

// The size of a heap's first segment, which is not worth a huge page, and of every segment while memory is short.
constexpr size_t kSmallCapacity = (size_t{2} << 20) / Block::kBytes;

constinit Spares<Segment> small_segments;

}  // namespace

Arena::~Arena() {
  for (Segment* segment : by_age_) {
    bool is_reusable = segment->capacity() == kSmallCapacity && !kSanitizesAddresses;
    if (is_reusable) segment->clear();
    if (!is_reusable || !small_segments.keep(segment)) segment->unmap();
  }
}

Segment* Arena::search(const void* address) const {
  auto after = std::ranges::upper_bound(by_address_, address, std::less<const void*>());
  if (after == by_address_.begin() || !after[-1]->contains(address)) return nullptr;
  return recent_ = after[-1];
}

// A request beyond the machine's memory should fail, rather than get the process killed later.
bool Arena::machine_has_room(size_t blocks) const {
  return taken_blocks_ + blocks <= physical_memory() / Block::kBytes;
}

Segment* Arena::add_segment(size_t blocks) {
  Segment* segment = nullptr;
  if (!by_age_.empty() || blocks > kSmallCapacity) {
    if (!machine_has_room(blocks)) return nullptr;
    if (!spare_memory::is_spent() && spare_memory::hold())
      segment = Segment::map(std::max(blocks, Segment::kMaxCapacity), true);
  }
  if (segment == nullptr && blocks <= kSmallCapacity) segment = small_segments.take();
  if (segment == nullptr) segment = Segment::map(std::max(blocks, kSmallCapacity), false);
  return adopt(segment);
}

Segment* Arena::adopt(Segment* segment) {
  if (segment == nullptr) return nullptr;

  std::vector<bool> is_used(by_age_.size() + 1);
  for (const Segment* other : by_age_)
    if (other->number < is_used.size()) is_used[other->number] = true;
  while (is_used[segment->number]) segment->number++;
  by_age_.push_back(segment);
  by_address_.insert(std::ranges::upper_bound(by_address_, segment), segment);
  return segment;
}

void Arena::remove(Segment& segment) {
  std::erase(by_age_, &segment);
  std::erase(by_address_, &segment);
  recent_ = nullptr;
  first_with_room_ = 0;
  segment.unmap();
}

Block* Arena::take(size_t count) {
  while (first_with_room_ < by_age_.size() && by_age_[first_with_room_]->is_full()) first_with_room_++;
  Block* first = nullptr;
  for (size_t i = first_with_room_; first == nullptr && i < by_age_.size(); i++) first = by_age_[i]->take(count);
  if (Segment* segment = first == nullptr ? add_segment(count) : nullptr) first = segment->take(count);
  if (first != nullptr) taken_blocks_ += count;
  return first;
}

Block* Arena::take_with_room_to_grow(size_t count) {
  constexpr size_t kRoomFactor = 16;
  if (address_space_limit() || data_limit() || !machine_has_room(count)) return take(count);
  Segment* segment = adopt(Segment::map(std::max(kRoomFactor * count, Segment::kMaxCapacity + 1), true));
  if (segment == nullptr) return take(count);
  taken_blocks_ += count;
  return segment->take(count);
}

bool Arena::extend(Block* first, size_t count, size_t added) {
  if (!machine_has_room(added) || !Segment::of(first).extend(first, count, added)) return false;
  taken_blocks_ += added;
  return true;
}

void Arena::clear_marks() {
  for_each_block([](Block& block) {
    for (CellBits& bits : bits_in(block)) bits.marked = 0;
  });
}

void Arena::give_back(Block* first, size_t count) {
  taken_blocks_ -= count;
  Segment& segment = Segment::of(first);
  if (segment.is_oversized()) return remove(segment);
  segment.give_back(first, count);
  first_with_room_ = 0;
}

void Arena::return_to_system(size_t bytes_to_keep) {
  size_t keep = bytes_to_keep / Block::kBytes;
  size_t dirty = 0;
  for (const Segment* segment : by_age_) dirty += segment->dirty_free_blocks();
  if (dirty <= keep + keep / 2) return;
  for (size_t i = by_age_.size(); i-- > 0 && dirty > keep;) {
    Segment& segment = *by_age_[i];
    size_t count = std::min(segment.dirty_free_blocks(), dirty - keep);
    dirty -= count;
    segment.is_empty() && count == segment.dirty_free_blocks() ? remove(segment) : segment.return_to_system(count);
  }
}

}  // namespace weft::gc
