#include "vm/js/builtins/sorting.h"

namespace weft::js {

Result<void> sort_values(Thread& thread, ValueList& values, Value comparator) {
  size_t size = values.size();
  ValueList merged;
  for (size_t width = 1; width < size; width *= 2) {
    merged.truncate(0);
    for (size_t begin = 0; begin < size; begin += 2 * width) {
      size_t middle = std::min(begin + width, size), end = std::min(middle + width, size);
      size_t left = begin, right = middle;
      while (left < middle && right < end) {
        Value order = TRY(call(thread, comparator, Value::undefined(), {values[left], values[right]}));
        merged.append(thread, values[TRY(to_number(thread, order)) > 0 ? right++ : left++]);
      }
      while (left < middle) merged.append(thread, values[left++]);
      while (right < end) merged.append(thread, values[right++]);
    }
    std::swap(values, merged);
  }
  return {};
}

}  // namespace weft::js
