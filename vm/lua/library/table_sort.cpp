// table.sort. The order in which equal elements end up is unspecified, yet programs' output depends on it. So wherever
// that order can be seen, this is a quicksort with lua5.4's choice of pivots: the median of three, parked next to last.
#include <algorithm>
#include <clocale>
#include <vector>

#include "vm/lua/library/parts.h"
#include "vm/lua/library/sequence.h"
#include "vm/stack/call.h"

namespace weft::lua {
namespace {

class Sorter {
 public:
  Sorter(Thread& thread, const Sequence& list, Value comparator)
      : thread_(thread), list_(list), comparator_(comparator) {}

  Result<void> sort(int64_t first, int64_t last) {
    while (first < last) {
      TRY(order_pair(first, last));
      if (last - first == 1) break;
      int64_t middle = choose_middle(first, last);
      if (!TRY(order_pair(first, middle))) TRY(order_pair(middle, last));
      if (last - first == 2) break;

      // Only the smaller side recurses, which bounds the depth.
      int64_t split = TRY(partition(first, middle, last));
      int64_t smaller = std::min(split - first, last - split);
      if (split - first < last - split) {
        TRY(sort(first, split - 1));
        first = split + 1;
      } else {
        TRY(sort(split + 1, last));
        last = split - 1;
      }
      if ((last - first) / kLopsidedRatio > smaller) is_unlucky_ = true;
    }
    return {};
  }

 private:
  static constexpr int64_t kLopsidedRatio = 128;

  WEFT_INLINE Result<bool> precedes(Value left, Value right) {
    if (comparator_.is_nil()) return less(thread_, left, right);
    return is_true(TRY(call(thread_, comparator_, {left, right})));
  }

  WEFT_INLINE Result<void> put_pair(int64_t index, Value value, int64_t other_index, Value other_value) {
    TRY(list_.set(index, value));
    return list_.set(other_index, other_value);
  }

  // Returns whether it had to swap them.
  Result<bool> order_pair(int64_t low, int64_t high) {
    Value at_low = TRY(list_.get(low));
    Value at_high = TRY(list_.get(high));
    if (!TRY(precedes(at_high, at_low))) return false;
    TRY(put_pair(low, at_high, high, at_low));
    return true;
  }

  // Once a split has been lopsided, a pseudo-random place in the central half keeps bad inputs from being quadratic.
  int64_t choose_middle(int64_t first, int64_t last) {
    int64_t quarter = (last - first) / 4;
    if (!is_unlucky_ || quarter < 25) return (first + last) / 2;
    random_ = random_ * 6364136223846793005 + 1442695040888963407;
    return first + quarter + static_cast<int64_t>(random_ >> 33) % (2 * quarter);
  }

  // Returns where the pivot ends up. A consistent order stops both scans inside the range.
  Result<int64_t> partition(int64_t first, int64_t middle, int64_t last) {
    int64_t parked = last - 1;
    Value pivot = TRY(list_.get(middle));
    TRY(put_pair(middle, TRY(list_.get(parked)), parked, pivot));
    for (int64_t low = first, high = parked;;) {
      Value at_low = TRY(list_.get(++low));
      for (; TRY(precedes(at_low, pivot)); at_low = TRY(list_.get(++low)))
        if (low == parked) return raise_inconsistent();
      Value at_high = TRY(list_.get(--high));
      for (; TRY(precedes(pivot, at_high)); at_high = TRY(list_.get(--high)))
        if (high < low) return raise_inconsistent();
      if (high < low) {
        TRY(put_pair(parked, at_low, low, pivot));
        return low;
      }
      TRY(put_pair(low, at_high, high, at_low));
    }
  }

  Thrown raise_inconsistent() { return raise_error(thread_, "invalid order function for sorting"); }

  Thread& thread_;
  const Sequence list_;
  const Value comparator_;
  bool is_unlucky_ = false;
  uint64_t random_ = 0;
};

// Sorts the elements from 1 on as they are packed, if all have the first one's tag and are `sortable`.
template <class Sortable, class Less>
bool sort_slots(gc::Heap& heap, SlotArray& elements, size_t count, Sortable sortable, Less less) {
  std::span slots(&elements[1], count);
  Tag tag = slots[0].get().tag();
  if (!std::ranges::all_of(slots, [&](Slot slot) { return slot.get().tag() == tag && sortable(slot); })) return false;
  if (std::ranges::any_of(slots, &Slot::holds_cell))
    heap.will_store(elements, std::span<gc::Slot>(static_cast<gc::Slot*>(slots.data()), count));
  std::sort(slots.begin(), slots.end(), less);
  return true;
}

// Among integers, strings, or floats other than NaN and -0, equal values cannot be told apart, so any algorithm will
// do.
bool sort_uniform(gc::Heap& heap, SlotArray& elements, size_t count) {
  auto number = [](Slot slot) { return std::bit_cast<double>(slot.word); };
  switch (elements[1].get().tag()) {
    case Tag::Integer: {
      auto is_narrow = [](Slot slot) { return !slot.holds_cell(); };
      auto scaled = [](Slot slot) { return static_cast<int64_t>(packing::turned(slot.word)); };
      return sort_slots(heap, elements, count, is_narrow, [&](Slot a, Slot b) { return scaled(a) < scaled(b); }) ||
             sort_slots(
                 heap, elements, count, [](Slot) { return true; },
                 [](Slot a, Slot b) { return a.get().as_integer() < b.get().as_integer(); });
    }
    case Tag::Float:
      return sort_slots(
          heap, elements, count, [&](Slot slot) { return number(slot) < 0 || number(slot) > 0 || slot.word == 0; },
          [&](Slot a, Slot b) { return number(a) < number(b); });
    case Tag::String:
      if (std::string_view(std::setlocale(LC_COLLATE, nullptr)) != "C") return false;
      return sort_slots(
          heap, elements, count, [](Slot) { return true; },
          [](Slot a, Slot b) { return a.as_address<String>()->view() < b.as_address<String>()->view(); });
    default: return false;
  }
}

Returned table_sort(Thread& thread, Arguments arguments) {
  Sequence list = TRY(Sequence::check(thread, arguments, 0, Sequence::kEverything));
  int64_t count = TRY(list.length());
  if (count < 2) return Returned::none();
  if (count >= INT32_MAX) return raise_argument_error(thread, 0, "array too big");
  if (!arguments[1].is_nil()) {
    TRY(check_callback(thread, arguments, 1));
  } else if (list.dense(1, count) && sort_uniform(thread.runtime->heap, *list.plain()->elements, count)) {
    return Returned::none();
  }
  TRY(Sorter(thread, list, arguments[1]).sort(1, count));
  return Returned::none();
}

constexpr Builtin kFunctions[] = {{"table.sort", table_sort}};

}  // namespace

void add_table_sort(Thread& thread, Object& table) { register_builtins(thread, table, kFunctions); }

}  // namespace weft::lua
