// The table library, but for sort (table_sort.cpp).
#include <fmt/core.h>

#include "vm/lua/library/intrinsic_ids.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/sequence.h"
#include "vm/lua/library/text_buffer.h"

namespace weft::lua {
namespace {

// Copies `count` elements as if all at once: from the end, if the target overlaps the source from above.
Result<void> copy_elements(Thread& thread, const Sequence& source, int64_t from, const Sequence& target, int64_t to,
                           int64_t count, bool from_the_end) {
  if (count <= 0) return {};
  if (source.dense(from, from + (count - 1)) && target.dense(to, to + (count - 1))) {
    target.plain()->elements->copy(thread.runtime->heap, to, *source.plain()->elements, from, count);
    return {};
  }
  for (int64_t step = 0; step < count; step++) {
    int64_t i = from_the_end ? count - 1 - step : step;
    TRY(target.set(to + i, TRY(source.get(from + i))));
    if (thread.is_poll_due()) TRY(thread.runtime->poll(thread));
  }
  return {};
}

// Whether 1 <= position <= last, for a `last` that may have wrapped around.
bool is_within(int64_t position, uint64_t last) { return static_cast<uint64_t>(position) - 1 < last; }

Returned table_insert(Thread& thread, Arguments arguments) {
  Sequence list = TRY(Sequence::check(thread, arguments, 0, Sequence::kEverything));
  auto end = static_cast<int64_t>(uint64_t{1} + TRY(list.length()));
  if (arguments.size() == 2) [[likely]] {
    TRY(list.set(end, arguments[1]));
    return Returned::none();
  }
  if (arguments.size() != 3) return raise_error(thread, "wrong number of arguments to 'insert'");
  int64_t position = TRY(check_integer(thread, arguments, 1));
  if (!is_within(position, end)) return raise_argument_error(thread, 1, "position out of bounds");
  if (position < end) {
    // The last one moves first and alone, as it may make the table grow.
    TRY(list.set(end, TRY(list.get(end - 1))));
    TRY(copy_elements(thread, list, position, list, position + 1, end - 1 - position, true));
  }
  TRY(list.set(position, arguments[2]));
  return Returned::none();
}

Returned table_remove(Thread& thread, Arguments arguments) {
  Sequence list = TRY(Sequence::check(thread, arguments, 0, Sequence::kEverything));
  int64_t last = TRY(list.length());
  int64_t position = TRY(optional_integer(thread, arguments, 1, last));
  if (position != last && !is_within(position, uint64_t{1} + last))
    return raise_argument_error(thread, 1, "position out of bounds");
  Value removed = TRY(list.get(position));
  if (position < last) {
    TRY(copy_elements(thread, list, position + 1, list, position, last - position, false));
    position = last;
  }
  TRY(list.set(position, Value::nil()));
  return removed;
}

Returned table_move(Thread& thread, Arguments arguments) {
  int64_t first = TRY(check_integer(thread, arguments, 1));
  int64_t last = TRY(check_integer(thread, arguments, 2));
  int64_t to = TRY(check_integer(thread, arguments, 3));
  size_t target_index = arguments[4].is_nil() ? 0 : 4;
  Sequence source = TRY(Sequence::check(thread, arguments, 0, Sequence::kRead));
  Sequence target = TRY(Sequence::check(thread, arguments, target_index, Sequence::kWrite));
  if (last < first) return arguments[target_index];

  if (first <= 0 && last >= INT64_MAX + first) return raise_argument_error(thread, 2, "too many elements to move");
  int64_t count = last - first + 1;
  if (to > INT64_MAX - count + 1) return raise_argument_error(thread, 3, "destination wrap around");
  bool overlaps = to > first && to <= last && TRY(equal(thread, arguments[0], arguments[target_index]));
  // A dense run that is copied to the start of a table makes that dense too, in one step.
  if (to == 1 && target.plain() && source.dense(first, last) && !target.dense(1, count) &&
      !target.plain()->reserve_elements(*thread.runtime, count))
    return raise_out_of_memory(thread);
  TRY(copy_elements(thread, source, first, target, to, count, overlaps));
  return arguments[target_index];
}

Returned table_concat(Thread& thread, Arguments arguments) {
  Sequence list = TRY(Sequence::check(thread, arguments, 0, Sequence::kRead | Sequence::kLength));
  int64_t length = TRY(list.length());
  std::string_view separator = TRY(optional_text(thread, arguments, 1, ""));
  int64_t first = TRY(optional_integer(thread, arguments, 2, 1));
  int64_t last = TRY(optional_integer(thread, arguments, 3, length));

  TextBuffer text;
  for (int64_t index = first; index <= last && !text.has_failed(); index++) {
    Value element = TRY(list.get(index));
    if (element.is_string()) {
      text.append(element.as_string()->view());
    } else if (element.is_number()) {
      text.append_number(element);
    } else {
      return raise_error(
          thread, fmt::format("invalid value ({}) at index {} in table for 'concat'", type_name(element), index));
    }
    if (index == last) break;
    text.append(separator);
  }
  return text.finish(thread);
}

Returned table_pack(Thread& thread, Arguments arguments) {
  Runtime& runtime = *thread.runtime;
  Object* table = new_table(thread, 1);
  if (arguments.size() > 0 && !table->reserve_elements(runtime, arguments.size())) return raise_out_of_memory(thread);
  int64_t count = 0;
  for (Value value : arguments.from(0)) (*table->elements)[++count].initialize(thread.runtime->heap, value);
  if (count > 0) table->elements->border_hint = static_cast<uint32_t>(count);  // As for a constructor.
  table->set_name(runtime, runtime.character('n'), Value::integer(count));
  return Value(table);
}

Returned table_unpack(Thread& thread, Arguments arguments) {
  Sequence list(thread, arguments[0]);
  int64_t first = TRY(optional_integer(thread, arguments, 1, 1));
  int64_t last = arguments[2].is_nil() ? TRY(list.length()) : TRY(check_integer(thread, arguments, 2));
  if (first > last) return Returned::none();
  uint64_t span = static_cast<uint64_t>(last) - static_cast<uint64_t>(first);
  if (span >= kMaxResults || !can_push(thread, span + 1)) return raise_error(thread, "too many results to unpack");

  Value* first_result = thread.stack_end();
  if (const Slot* slots = list.dense(first, last)) {
    for (uint64_t i = 0; i <= span; i++) first_result[i] = slots[i].get();
    return arguments.results_in({first_result, span + 1});
  }
  for (uint64_t i = 0; i <= span; i++) thread.push(TRY(list.get(first + static_cast<int64_t>(i))));
  return arguments.results_in(pushed_since(thread, first_result));
}

constexpr Builtin kFunctions[] = {
    {"table.concat", table_concat},
    {"table.insert", table_insert, intrinsic_id::kTableInsert},
    {"table.move", table_move},
    {"table.pack", table_pack},
    {"table.remove", table_remove, intrinsic_id::kTableRemove},
    {"table.unpack", table_unpack},
};

}  // namespace

Object* open_table(Thread& thread) {
  Object* table = new_library(thread, kFunctions, 1);
  add_table_sort(thread, *table);
  return table;
}

}  // namespace weft::lua
