#include "vm/lua/crossing/lists.h"

#include "vm/lua/state.h"

namespace weft::lua {
namespace {

void set_flag(Thread& thread, Object& table, Shape::Flag flag, bool is_set) {
  if (table.shape->has(flag) == is_set) return;
  Runtime& runtime = *thread.runtime;
  table.refresh_shape(runtime);
  Shape& shape = *table.shape;
  table.change_shape(runtime.heap,
                     is_set ? runtime.shapes.with_flag(shape, flag) : runtime.shapes.without_flag(shape, flag));
}

// Gives each key that is not among the elements to `accepts`, until that refuses one.
template <class Accepts>
bool all_other_keys(const Object& table, Accepts accepts) {
  Value key, value;
  for (Object::Cursor cursor = table.elements->capacity; table.next(cursor, key, value);)
    if (!accepts(key)) return false;
  return true;
}

bool is_sequence(Thread& thread, Object& table) {
  int64_t length = table.border(), capacity = table.elements->capacity, outside = 0;
  auto counts = [&](Value key) {
    return outside++, key.is_integer() && key.as_integer() >= 1 && key.as_integer() <= length;
  };
  if (!all_other_keys(table, counts) || outside != std::max<int64_t>(length + 1 - std::max<int64_t>(capacity, 1), 0))
    return false;

  // A long table with one hole would be searched for it at each access.
  int64_t& misfit = State::of(thread).recent_misfit;
  auto fits = [&](int64_t index) { return table.get_integer(index).is_nil() == (index == 0 || index > length); };
  if (!fits(misfit)) return false;
  for (misfit = 0; misfit < capacity; misfit++)
    if (!fits(misfit)) return false;
  return true;
}

}  // namespace

// jit/polyglot/access.cpp makes the same cheap checks.
bool is_list(Thread& thread, Object& table) {
  if (table.shape->has(Shape::kSettled)) return table.shape->has(Shape::kList);
  bool looks_the_same = table.shape->has(Shape::kList) && table.get_integer(0).is_nil() &&
                        !table.get_integer(1).is_nil() && all_other_keys(table, [](Value) { return false; });
  return looks_the_same || check_list(thread, table);
}

bool check_list(Thread& thread, Object& table) {
  bool was_list = table.shape->has(Shape::kList);
  if (!table.shape->has(Shape::kSettled)) {
    set_flag(thread, table, Shape::kList, (was_list || !table.get_integer(1).is_nil()) && is_sequence(thread, table));
  } else if (was_list && table.elements->capacity > 0) {
    uint32_t& last = table.elements->border_hint;
    for (last = table.elements->capacity - 1; last > 0 && (*table.elements)[last].is_nil();) last--;
  }
  return table.shape->has(Shape::kList);
}

int64_t length_of_list(Object& list) {
  int64_t length = list.border();
  all_other_keys(list, [&](Value key) {
    if (key.is_integer()) length = std::max(length, key.as_integer());
    return true;
  });
  return length;
}

void settle(Thread& thread, Object& table, bool as_list) {
  set_flag(thread, table, Shape::kList, as_list);
  set_flag(thread, table, Shape::kSettled, true);
  check_list(thread, table);
}

}  // namespace weft::lua
