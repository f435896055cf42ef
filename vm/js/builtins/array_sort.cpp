// `sort` and `toSorted`: a merge sort, which is stable, and safe with an inconsistent comparator.
#include <algorithm>
#include <functional>
#include <numeric>

#include "vm/js/builtins/array_like.h"
#include "vm/js/builtins/callback.h"
#include "vm/js/builtins/parts.h"
#include "vm/js/builtins/sorting.h"
#include "vm/js/runtime/memory.h"

namespace weft::js {
namespace {

// Sorts positions in a list, so that no value moves while the comparator runs.
class Sorter {
 public:
  Sorter(Thread& thread, Value comparator, const ValueList& keys)
      : thread_(thread), comparator_(comparator), keys_(keys) {}

  Result<std::vector<uint32_t>> order() {
    std::vector<uint32_t> positions(keys_.size());
    std::iota(positions.begin(), positions.end(), 0);
    TRY(sort(positions));
    return positions;
  }

 private:
  static constexpr size_t kMaxInsertionLength = 8;

  // Whether the element that came later must go first.
  Result<bool> precedes(uint32_t later, uint32_t earlier) {
    Value first = keys_[later], second = keys_[earlier];
    if (!comparator_.is_undefined())
      return TRY(to_number(thread_, TRY(call_back(thread_, comparator_, Value::undefined(), first, second)))) < 0;
    String* text = TRY(to_string(thread_, first));
    return compare_strings(thread_, text, TRY(to_string(thread_, second))) < 0;
  }

  Result<void> sort(std::span<uint32_t> run) {
    if (run.size() <= kMaxInsertionLength) return insert_each(run);
    size_t middle = run.size() / 2;
    TRY(sort(run.first(middle)));
    TRY(sort(run.subspan(middle)));
    TRY(poll(thread_));
    return TRY(precedes(run[middle], run[middle - 1])) ? merge(run, middle) : Result<void>();
  }

  Result<void> insert_each(std::span<uint32_t> run) {
    for (size_t next = 1; next < run.size(); next++)
      for (size_t place = next; place > 0 && TRY(precedes(run[place], run[place - 1])); place--)
        std::swap(run[place], run[place - 1]);
    return {};
  }

  Result<void> merge(std::span<uint32_t> run, size_t middle) {
    spare_.assign(run.begin(), run.begin() + static_cast<ptrdiff_t>(middle));
    for (size_t left = 0, right = middle, out = 0; left < middle; out++)
      run[out] = right < run.size() && TRY(precedes(run[right], spare_[left])) ? run[right++] : spare_[left++];
    return {};
  }

  Thread& thread_;
  Value comparator_;
  const ValueList& keys_;
  std::vector<uint32_t> spare_;
};

// #sec-sortindexedproperties. It gives each element to `store` with its new index, and returns their count.
template <class Store>
Result<uint64_t> sort_elements(Thread& thread, const ArrayLike& self, Value comparator, bool skips_holes, Store store) {
  ValueList values, texts;
  uint64_t undefined_count = 0;
  for (uint64_t index = 0; index < self.length; index = skips_holes ? self.after(index) : index + 1) {
    Value value = TRY(skips_holes ? self.find(index) : self.get(index));
    undefined_count += value.is_undefined();
    if (value.is_nil() || value.is_undefined()) continue;
    TRY(append_within_limit(thread, values, value));
  }
  // No script can tell that a number is converted only once.
  if (comparator.is_undefined() && std::ranges::any_of(values, &Value::is_number)) {
    for (Value value : values)
      TRY(append_within_limit(thread, texts, value.is_number() ? TRY(to_string(thread, value)) : value));
  }
  uint64_t count = 0;
  for (uint32_t position : TRY(sorted_order(thread, comparator, texts.empty() ? values : texts)))
    TRY(store(count++, values[position]));
  while (undefined_count-- > 0) TRY(store(count++, Value::undefined()));
  return count;
}

Result<ArrayLike> receiver_with_comparator(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_undefined() && !is_callable(arguments[0]))
    return throw_type_error(thread, "The comparison function must be either a function or undefined");
  return ArrayLike::from(thread, arguments.receiver());
}

Result<Value> sort(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(receiver_with_comparator(thread, arguments));
  uint64_t index = TRY(sort_elements(thread, self, arguments[0], true, std::bind_front(&ArrayLike::set, &self)));
  for (; index < self.length; index = self.after(index)) TRY(self.remove(index));
  return self.object;
}

Result<Value> to_sorted(Thread& thread, Arguments arguments) {
  ArrayLike self = TRY(receiver_with_comparator(thread, arguments));
  if (self.length > kMaxArrayLength) return throw_range_error(thread, "Invalid array length");
  ArrayLike result = TRY(ArrayLike::create(thread, self.length));
  TRY(sort_elements(thread, self, arguments[0], false, std::bind_front(&ArrayLike::define, &result)));
  return result.object;
}

constexpr Native kMethods[] = {{"Array.prototype.sort", sort, 1}, {"Array.prototype.toSorted", to_sorted, 1}};

}  // namespace

Result<std::vector<uint32_t>> sorted_order(Thread& thread, Value comparator, const ValueList& keys) {
  TRY(require_memory(thread, keys.size() * sizeof(uint32_t) * 3 / 2));  // With the room for merging.
  return Sorter(thread, comparator, keys).order();
}

void install_array_sorting(Thread& thread, Object& prototype) { define_natives(thread, prototype, kMethods); }

}  // namespace weft::js
